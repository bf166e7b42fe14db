// Subscription logins in the real CLIs, confined, against a stand-in for their makers' token servers.
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import type { RequestListener } from 'node:http'
import { dirname, join } from 'node:path'
import { text } from 'node:stream/consumers'
import { expect, test } from 'vitest'
import { cliFolder } from '../support/agent-clis.ts'
import { AgentDriver } from '../support/agent-driver.ts'
import { startHosts } from '../support/agent-hosts.ts'
import { startWithAgents } from '../support/agent-rig.ts'
import { openLive } from '../support/live-client.ts'
import { needs } from '../support/needs.ts'
import type { Wireroom } from '../support/wireroom.ts'

const hourMs = 3_600_000
const jwt = (claims: object) => `e30.${Buffer.from(JSON.stringify(claims)).toString('base64url')}.c2ln`
const idToken = jwt({
  email: 'user@example.com',
  'https://api.openai.com/auth': {
    chatgpt_account_id: 'account',
    chatgpt_user_id: 'user',
    chatgpt_plan_type: 'pro',
  },
})

interface Tokens {
  access: string
  refresh: string
  expires: number
}

/** Each refresh token works once, unless `rotates` is off, and only the newest access token is good. */
class TokenServer {
  #round = 0
  /** The rounds whose access tokens have been shown to it, or to the model. */
  readonly used: number[] = []
  readonly issued: Tokens[] = [this.#tokens(Date.now() - hourMs)]

  constructor(private readonly rotates: boolean) {}

  get newest(): Tokens {
    return this.issued.at(-1) as Tokens
  }

  refresh(): Tokens {
    this.#round += 1
    this.issued.push(this.#tokens(Date.now() + hourMs + this.#round))
    return this.newest
  }

  admits = (authorization: string | undefined): boolean => {
    const round = this.issued.findIndex(({ access }) => authorization === `Bearer ${access}`)
    this.used.push(round)
    return round > 0 && (round === this.#round || !this.rotates)
  }

  serve: RequestListener = async (request, response) => {
    const answer = (status: number, body: object) =>
      void response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body))
    const body = await text(request)
    if (request.url?.endsWith('/responses'))
      return answer(this.admits(request.headers.authorization) ? 400 : 401, {
        error: { message: 'No model is here.' },
      })
    if (request.url?.includes('/accounts/check')) {
      if (!this.admits(request.headers.authorization)) return answer(401, {})
      const routing = {
        workspace_backend_origin: 'https://chatgpt.com',
        account_routing_override: 'NO_CONSTRAINT',
      }
      return answer(200, { accounts: [{ id: 'account', ...routing }] })
    }
    if (!request.url?.endsWith('/token')) return answer(404, {})
    if (!body.includes(this.newest.refresh)) return answer(400, { error: 'invalid_grant' })
    const { access, refresh } = this.refresh()
    // A real one takes this long, which is when other agents try the same token.
    setTimeout(answer, 300, 200, {
      access_token: access,
      refresh_token: refresh,
      id_token: idToken,
      expires_in: 3600,
      scope: 'user:inference',
      token_type: 'Bearer',
    })
  }

  #tokens(expires: number): Tokens {
    const access = jwt({ round: this.#round, exp: Math.floor(expires / 1000) })
    return { access, refresh: `refresh-${this.rotates ? this.#round : 0}-token`, expires }
  }
}

function edit(home: string, path: string, from: string | RegExp, to: string): void {
  writeFileSync(join(home, path), readFileSync(join(home, path), 'utf8').replace(from, to))
}

const clis = [
  {
    provider: 'claude',
    file: '.claude/.credentials.json',
    login: ({ access, refresh, expires }: Tokens) => ({
      claudeAiOauth: {
        accessToken: access,
        refreshToken: refresh,
        expiresAt: expires,
        scopes: ['user:inference'],
        subscriptionType: 'pro',
      },
    }),
    subscribe({ env }: Wireroom) {
      delete env.ANTHROPIC_AUTH_TOKEN
    },
  },
  {
    provider: 'codex',
    file: '.codex/auth.json',
    login: ({ access, refresh, expires }: Tokens) => ({
      auth_mode: 'chatgpt',
      OPENAI_API_KEY: null,
      tokens: { id_token: idToken, access_token: access, refresh_token: refresh, account_id: 'account' },
      last_refresh: new Date(expires - hourMs).toISOString(),
    }),
    subscribe: ({ home }: Wireroom) =>
      edit(home, '.codex/config.toml', /env_key.*/, 'requires_openai_auth = true'),
  },
  {
    provider: 'gemini',
    file: '.gemini/oauth_creds.json',
    login: ({ access, refresh, expires }: Tokens) => ({
      access_token: access,
      refresh_token: refresh,
      expiry_date: expires,
    }),
    subscribe: ({ home }: Wireroom) =>
      edit(home, '.gemini/settings.json', 'gemini-api-key', 'oauth-personal'),
  },
  {
    provider: 'opencode',
    file: '.local/share/opencode/auth.json',
    login: (tokens: Tokens) => ({ openai: { type: 'oauth', ...tokens, accountId: 'account' } }),
    subscribe: ({ home }: Wireroom) =>
      edit(home, '.config/opencode/opencode.json', 'anthropic/claude-sonnet-4-5', 'openai/gpt-5.5'),
  },
]

const names = ['platform.claude.com', 'auth.openai.com', 'chatgpt.com', 'oauth2.googleapis.com']

for (const { provider, file, login, subscribe } of clis) {
  const title = `two confined agents of ${provider} refresh the user's login, and follow a refresh outside`
  test.runIf(needs('bwrap', 'openssl', join(cliFolder, provider)))(
    title,
    { timeout: 180_000 },
    async ({ onTestFinished }) => {
      // Google's refresh tokens last, so Gemini never needs another's.
      const rotates = provider !== 'gemini'
      const server = new TokenServer(rotates)
      const save = (path: string) => {
        mkdirSync(dirname(path), { recursive: true })
        writeFileSync(`${path}.new`, JSON.stringify(login(server.newest)))
        renameSync(`${path}.new`, path)
      }
      const { wireroom, model, dispose } = await startWithAgents({
        async prepare(starting) {
          const hosts = await startHosts({ folder: starting.project, names, serve: server.serve })
          onTestFinished(hosts.close)
          Object.assign(starting.env, hosts.env)
          subscribe(starting)
          save(join(starting.home, file))
        },
      })
      model.admits = server.admits
      const live = await openLive(wireroom)
      onTestFinished(() => {
        live.close()
        return dispose()
      })
      const stored = () => readFileSync(join(wireroom.home, file), 'utf8')
      const ids = await wireroom.build({ One: { kind: 'agent', provider }, Two: { kind: 'agent', provider } })
      const agents = Object.values(ids).map((id) => new AgentDriver(wireroom, live, id))
      if (!rotates) {
        await expect.poll(stored, { timeout: 90_000 }).not.toContain(server.issued[0]?.access)
        return expect(server.issued.some(({ access }) => stored().includes(access))).toBe(true)
      }

      const turn = async (agent: AgentDriver, prompt: string) => {
        await agent.prompt(prompt)
        await expect.poll(() => agent.summary?.state, { timeout: 90_000 }).toMatch(/idle|failed/)
      }
      const allUseTheNewest = async (prompt: string) => {
        for (const agent of agents) {
          server.used.length = 0
          await turn(agent, prompt)
          expect(server.used.at(-1), agent.screen.text()).toBe(server.issued.length - 1)
        }
      }
      await Promise.all(agents.map((agent) => agent.is('idle')))
      await Promise.all(agents.map((agent) => turn(agent, 'Both at once')))
      await expect.poll(stored).toContain('refresh-1-token')
      await allUseTheNewest('One after another')

      // This is what the user's own CLI does.
      server.refresh()
      save(join(wireroom.home, file))
      await allUseTheNewest('After a refresh outside')
      expect(JSON.parse(stored())).toEqual(login(server.newest))
    },
  )
}
