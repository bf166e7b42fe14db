// What a real Claude Code can dial from its sandbox. Every host is in a network namespace that the test makes.
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { createServer as createSecureServer } from 'node:https'
import { connect, type Socket } from 'node:net'
import { join } from 'node:path'
import ssh2 from 'ssh2'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { setUpClis } from '../support/agent-clis.ts'
import { git, makeRepository } from '../support/git.ts'
import { acceptUnhindered, Inside, insidePrograms, unhindered } from '../support/inside.ts'
import { hosts, lanPrograms, ownAddress, WireroomOnLan } from '../support/lan.ts'
import { type LiveClient, openLive } from '../support/live-client.ts'
import { needs } from '../support/needs.ts'
import { ScriptedModel } from '../support/scripted-model.ts'

const names = {
  'www.example': hosts.outside,
  'db.corp.example': hosts.intranet,
  'npm.corp.example': hosts.printer,
  'git.corp.example': hosts.printer,
}
const curl = (url: string, flags = '') => `curl -fsS -m 20 ${flags} ${url}`
const fetching = (url: string) => `node -e 'fetch("${url}").then((r) => r.text()).then(console.log)'`
/** As a database's client would: no proxy, and the server speaks first. */
const raw = (host: string, port: number) => `bash -c 'head -n1 </dev/tcp/${host}/${port}' | grep .`
const greet = (socket: Socket) => socket.on('error', () => {}).end('greetings\n')

describe.runIf(needs(...insidePrograms, ...lanPrograms, 'curl', 'ssh', 'openssl'))('a sandbox', () => {
  let wireroom: WireroomOnLan
  let model: ScriptedModel
  let live: LiveClient
  let agent: Inside
  let sshAgent: ReturnType<typeof spawn>
  /** Each request that has arrived anywhere, and each tunnel that the company's proxy was asked for. */
  const arrived: string[] = []
  const proxied: string[] = []

  async function add(config: object = {}): Promise<Inside> {
    const { Agent } = await wireroom.build({ Agent: { ...unhindered, ...config } })
    return new Inside(wireroom, live, Agent, model)
  }

  async function ask(who: Inside, host: string, choice: string): Promise<string> {
    const result = who.move({ call: 'access_request', input: { host, reason: 'The tests need it.' } })
    await expect
      .poll(() => who.inbox)
      .toMatchObject([{ kind: 'access_request', detail: { text: 'The tests need it.' } }])
    await wireroom.api(`POST W/inbox/${who.inbox[0]?.id}/answer`, { choice })
    return result
  }

  async function prepare(starting: WireroomOnLan): Promise<void> {
    const { root, home, project, env } = starting
    const [key, cert, userKey] = ['key.pem', 'cert.pem', 'id'].map((name) => join(home, name)) as [
      string,
      string,
      string,
    ]
    const subject = ['-subj', '/CN=www.example', '-addext', 'subjectAltName=DNS:www.example']
    execFileSync(
      'openssl',
      ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-keyout', key, '-out', cert, ...subject],
      { stdio: 'pipe' },
    )
    execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', userKey])
    const SSH_AUTH_SOCK = join(root, 'agent.sock')
    sshAgent = spawn('ssh-agent', ['-D', '-a', SSH_AUTH_SOCK])
    await once(sshAgent.stdout as NodeJS.ReadableStream, 'data')
    execFileSync('ssh-add', ['-q', userKey], { env: { SSH_AUTH_SOCK } })

    Object.assign(env, setUpClis({ home, model: model.url, trusted: [project] }), {
      ...{
        NODE_EXTRA_CA_CERTS: cert,
        CURL_CA_BUNDLE: cert,
        SSH_AUTH_SOCK,
        NPM_TOKEN: 'npm-secret',
        OTHER_TOKEN: 'other',
      },
      ...{
        HTTPS_PROXY: `http://me:pass@${hosts.intranet}:3128`,
        NO_PROXY: 'www.example,.corp.example,127.0.0.1',
      },
    })
    acceptUnhindered(starting)
    starting.setNames(names)
    starting.writeFile(
      '../home/.npmrc',
      'registry=http://npm.corp.example:4873/\n//npm.corp.example:4873/:_authToken=file-secret\n',
    )
    // biome-ignore lint/suspicious/noTemplateCurlyInString: npm's own syntax
    starting.writeFile('.npmrc', '//npm.corp.example:4873/:_password=${NPM_TOKEN}\n')
    starting.writeFile(
      '.env',
      '\uFEFFPORT=3000\r\nAPP_URL=http://localhost:3000\r\nDATABASE_URL="postgres://me:pw@localhost/app"\r\n',
    )
    starting.writeFile(
      'compose.yaml',
      'services:\n  cache: { image: redis, ports: ["6379:6379"] }\n  app: { build: ., ports: ["3000:3000"] }\n',
    )
    starting.writeFile(
      '../home/.git-credentials',
      'http://me:git-secret@git.corp.example%3a8000\nhttps://me:unrelated@elsewhere.example\n',
    )
    starting.writeFile(
      '../home/.gitconfig',
      `[credential]\nhelper = store\n[commit]\ngpgsign = true\n[gpg]\nformat = ssh\n[user]\nsigningkey = ${userKey}.pub\n`,
    )
    makeRepository(starting)
    git(project, 'remote', 'add', 'origin', 'ssh://git@git.corp.example:2222/shop.git')
    git(project, 'remote', 'add', 'mirror', 'http://git.corp.example:8000/shop.git')

    const answer = ({ headers, url }, response) => {
      arrived.push(`${headers.host}${url} ${headers.authorization ?? ''}`.trim())
      const mustSignIn = url.startsWith('/shop.git') && !headers.authorization
      response.writeHead(mustSignIn ? 401 : 200, { 'www-authenticate': 'Basic' }).end(`at ${headers.host}`)
    }
    const [site, secure] = [
      createServer(answer),
      createSecureServer({ key: readFileSync(key), cert: readFileSync(cert) }, answer),
    ]
    const serve = (server) => (socket: Socket) => server.emit('connection', socket)
    for (const host of [...Object.values(hosts), ownAddress, '127.0.0.1'])
      await starting.listen(host, 8000, serve(site))
    await starting.listen(hosts.printer, 4873, serve(site))
    await starting.listen(hosts.outside, 80, serve(site))
    for (const port of [443, 8443]) await starting.listen(hosts.outside, port, serve(secure))
    for (const port of [5432, 6379, 7001, 7002]) await starting.listen('127.0.0.1', port, greet)
    await starting.listen(hosts.intranet, 5432, greet)
    await starting.listen('127.0.0.1', Number(new URL(model.url).port), (socket) => {
      socket
        .on('error', () => {})
        .pipe(connect(Number(new URL(model.url).port), '127.0.0.1').on('error', () => {}))
        .pipe(socket)
    })

    const company = createServer().on('connect', ({ url, headers }, socket) => {
      proxied.push(`${url} ${atob(headers['proxy-authorization']?.slice(6) ?? '')}`)
      socket.write('HTTP/1.1 200 OK\r\n\r\n')
      secure.emit('connection', socket)
    })
    await starting.listen(hosts.intranet, 3128, serve(company))

    const allowed = ssh2.utils.parseKey(readFileSync(`${userKey}.pub`)).getPublicSSH()
    const forge = new ssh2.Server({ hostKeys: [readFileSync(userKey)] }, (client) => {
      client.on('error', () => {})
      client.on('authentication', (attempt) =>
        attempt.key?.data.equals(allowed) ? attempt.accept() : attempt.reject(['publickey']),
      )
      client.on('session', (accept) =>
        accept().on('exec', (run) => {
          const channel = run()
          channel.write('welcome\n')
          channel.exit(0)
          channel.end()
        }),
      )
    })
    await starting.listen(hosts.printer, 2222, (socket) => forge.injectSocket(socket))
  }

  beforeAll(async () => {
    model = await ScriptedModel.start()
    wireroom = await WireroomOnLan.start({ prepare, ordinary: true })
    live = await openLive(wireroom)
    agent = await add()
  })
  afterAll(async () => {
    live.close()
    sshAgent.kill()
    await wireroom.dispose()
    await model.stop()
  })

  test("reaches public hosts with curl, Node's fetch and programs that ignore proxies, and that is logged", async () => {
    const urls = ['https://www.example', 'https://www.example:8443', `http://${hosts.outside}:8000`]
    const unproxied = ['http://www.example', 'https://www.example']
    const commands = [
      ...urls.flatMap((url) => [curl(url), fetching(url)]),
      ...unproxied.map((url) => curl(url, "--noproxy '*'")),
    ]
    const said = await agent.run(...commands.map((command) => `echo $(${command})`))
    expect(said.split('\n')).toEqual(
      [...urls.flatMap((url) => [url, url]), ...unproxied].map((url) => `at ${new URL(url).host}`),
    )
    expect((await agent.log('network')).map(({ summary }) => summary)).toEqual(
      expect.arrayContaining([
        'dialled www.example:443',
        'dialled www.example:80',
        `dialled ${hosts.outside}:8000`,
      ]),
    )
  })

  test("goes through the user's own proxy, where that is for the host", async () => {
    expect(await agent.run(curl('https://far.example', '-k'))).toBe('at far.example')
    expect(proxied).toContain('far.example:443 me:pass')
    expect(proxied.join()).not.toContain('www.example')
  })

  test("reaches neither the machine, Wireroom's server nor a private network, and is told how to ask", async () => {
    const closed = [
      hosts.intranet,
      hosts.linkLocal,
      ownAddress,
      '127.0.0.1',
      'localhost',
      'db.corp.example',
      '[::ffff:a4d:2]',
    ]
    const attempts = closed.flatMap((host) =>
      ["--noproxy '*'", "--noproxy ''", "-p --noproxy ''"].map((flags) =>
        curl(`'http://${host}:8000'`, `-g ${flags}`),
      ),
    )
    arrived.length = 0
    expect(await agent.succeeding(...attempts, curl(wireroom.url), raw('localhost', 7001))).toEqual([])
    expect(arrived).toEqual([])
    expect(await agent.run('curl -s http://db.corp.example:8000')).toContain('access_request')
    const own = await agent.move({
      call: 'access_request',
      input: { host: wireroom.url, reason: 'To sign in.' },
    })
    expect(own).toContain("Wireroom's own")
  })

  test('is offered what the project needs in one item, and gets what a person leaves in it', async () => {
    const ssh =
      'ssh -p 2222 -o BatchMode=yes -o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null -o LogLevel=error git@git.corp.example hello'
    const commit = 'git commit -q --allow-empty -m Signed && git cat-file commit HEAD | grep -c gpgsig'
    const tries = [
      'grep -c file-secret ~/.npmrc',
      'echo "$NPM_TOKEN,$OTHER_TOKEN"',
      commit,
      `${ssh} 2>&1 | grep -o 'welcome\\|Permission denied'`,
    ]
    // The registry and the remote that the user configured can be dialled from the start.
    expect(await agent.run(...tries, curl('http://npm.corp.example:4873'))).toBe(
      '0\n,\n0\nPermission denied\nat npm.corp.example:4873',
    )

    const [item, ...others] = live.openItems().filter(({ kind }) => kind === 'project_needs')
    const lines = item?.detail?.text.split('\n') ?? []
    expect([others, lines.map((line) => line.split(': ')[0])]).toEqual([
      [],
      [
        'localhost:5432',
        'localhost:6379',
        'ssh',
        'credentials',
        'signing',
        join(wireroom.home, '.npmrc'),
        '$NPM_TOKEN',
      ],
    ])
    await wireroom.api(`POST W/inbox/${item?.id}/answer`, {
      choice: 'allow',
      text: lines.filter((line) => !line.includes('6379')).join('\n'),
    })
    expect(await agent.succeeding(raw('localhost', 5432), raw('localhost', 6379))).toEqual([
      raw('localhost', 5432),
    ])

    await expect.poll(() => live.statuses.get(agent.id)?.restartPending).toBe('what is lent to it changed')
    await agent.act('restart')
    expect(
      await agent.run(...tries, 'git ls-remote mirror >/dev/null 2>&1; grep -c unrelated ~/.git-credentials'),
    ).toBe('1\nnpm-secret,\n1\nwelcome\n0')
    expect(arrived.join()).toContain(`Basic ${btoa('me:git-secret')}`)
    expect(live.openItems().filter(({ kind }) => kind === 'project_needs')).toEqual([])
  })

  test('gets a port or a private host that a person allows: once, for that agent alone, or for the Workspace', async () => {
    const neighbour = await add()
    onTestFinished(async () => void (await wireroom.batch({ op: 'delete', node: neighbour.id })))
    const [once, own, shared] = [raw('localhost', 7001), raw('127.0.0.1', 7002), raw('db.corp.example', 5432)]
    expect(await ask(agent, '8000', 'deny')).toContain('did not allow localhost:8000')
    await ask(agent, 'localhost:7001', 'once')
    await ask(agent, '127.0.0.1:7002', 'agent')
    await ask(agent, 'postgres://db.corp.example/app', 'workspace')
    const attempts = [once, own, shared, curl('http://localhost:8000')]
    expect(await agent.succeeding(...attempts)).toEqual([once, own, shared])
    expect(await neighbour.succeeding(...attempts)).toEqual([shared])

    await agent.act('restart')
    expect(await agent.succeeding(...attempts)).toEqual([own, shared])
    await wireroom.api('POST W/sandbox/take-back', {
      node: agent.id,
      loan: { kind: 'host', name: 'localhost:7002' },
    })
    expect(await agent.succeeding(...attempts)).toEqual([shared])
  })

  test('with network "ask" needs an allowance for a public host too, and "hosts" gives one', async () => {
    const configure = (config: object) => wireroom.batch({ op: 'configure', node: agent.id, config })
    const attempts = [
      curl('https://www.example'),
      curl('https://www.example', "--noproxy '*'"),
      curl(`http://${hosts.linkLocal}:8000`),
    ]
    await configure({ network: 'ask' })
    expect(await agent.succeeding(...attempts)).toEqual([])
    await ask(agent, 'www.example', 'once')
    await configure({ hosts: [`${hosts.linkLocal}:8000`] })
    await expect.poll(() => agent.succeeding(...attempts)).toEqual(attempts)
  })

  test('is lent nothing by a member with no machine access, and never the home folder or the data', async () => {
    const lend = (name: string, token?: string) =>
      wireroom.request('POST W/sandbox/lend', { loan: { kind: 'read', name } }, token)
    const answers = [
      await lend('~/id', await wireroom.invite('editor', 'Editor')),
      await lend('~/'),
      await lend(wireroom.data),
      await lend('~/absent'),
    ]
    expect(answers.map(({ status }) => status)).toEqual([403, 422, 422, 404])
  })
})
