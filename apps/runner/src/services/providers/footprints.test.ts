// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the CLIs expand these
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, relative } from 'node:path'
import type { Provider } from '@wireroom/graph'
import { expect, onTestFinished, test } from 'vitest'
import { providers } from './index.ts'
import { mcpVariables } from './needs.ts'

/** Files by their path in the home folder, which holds the project. A text that starts with `->` is a link. */
function user(files: Record<string, string | object>, variables: Record<string, string> = {}) {
  const HOME = realpathSync(mkdtempSync(join(tmpdir(), 'footprints-')))
  onTestFinished(() => rmSync(HOME, { recursive: true }))
  for (const [name, content] of Object.entries(files)) {
    const path = join(HOME, name)
    const text = typeof content === 'string' ? content : JSON.stringify(content)
    mkdirSync(dirname(path), { recursive: true })
    if (text.startsWith('->')) symlinkSync(join(HOME, text.slice(2)), path)
    else writeFileSync(path, text)
  }
  const [project, data] = [join(HOME, 'project'), join(HOME, 'data')]
  const env = { HOME, ...variables }
  const needsOf = (provider: Provider, model?: string) => {
    const footprint = providers[provider]?.home.footprint({
      ...{ program: provider, cwd: project, env, project, repository: project, gitFolders: [], model },
      ...{ untrusted: [project, data], folder: data, home: data, shared: data, confined: true },
      ...{ mcpUrl: '', instructions: '' },
    })
    return {
      variables: Object.keys(variables).filter((name) =>
        footprint?.variables?.some((each) => each.test(name)),
      ),
      endpoints: footprint?.endpoints,
      read: footprint?.read?.map((path) => relative(HOME, path)),
      write: footprint?.write?.map((path) => relative(HOME, path)),
    }
  }
  return { env, project, needsOf }
}

const keys = Object.fromEntries(
  [
    'ANTHROPIC_API_KEY',
    'OPENAI_API_KEY',
    'GEMINI_API_KEY',
    'AWS_SECRET_ACCESS_KEY',
    'GITHUB_TOKEN',
    'STRIPE_API_KEY',
    'OWN_KEY',
  ].map((name) => [name, 'secret']),
)

test('by default each CLI gets the key of its own models, and writes only in the data folder', () => {
  const { needsOf } = user({ '.aws/credentials': '' }, keys)
  const needs = (['claude', 'codex', 'gemini', 'opencode'] as const).map((provider) => needsOf(provider))
  expect(needs.map(({ variables }) => variables)).toEqual([
    ['ANTHROPIC_API_KEY'],
    ['OPENAI_API_KEY'],
    ['GEMINI_API_KEY'],
    ['ANTHROPIC_API_KEY', 'OPENAI_API_KEY', 'GEMINI_API_KEY'],
  ])
  expect(
    needs
      .flatMap(({ read, write }) => [read, write].flat())
      .filter((path) => !/^data|^Library/.test(path ?? '')),
  ).toEqual([])
})

test("a cloud account's keys come only with that backend", () => {
  const { needsOf } = user(
    { '.claude/settings.json': { env: { CLAUDE_CODE_USE_BEDROCK: '1' } }, '.aws/config': '' },
    keys,
  )
  expect(needsOf('claude')).toMatchObject({
    variables: ['ANTHROPIC_API_KEY', 'AWS_SECRET_ACCESS_KEY'],
    read: ['.aws'],
  })
  for (const model of ['amazon-bedrock/x', 'github-copilot/x', 'stripe/x']) {
    expect(needsOf('opencode', model).variables).toEqual(needsOf('opencode').variables)
  }
})

test("keys and addresses come from the user's settings, and never from the project's", () => {
  const codex = (port: number, key: string) => `model_provider = "own"
    [model_providers.own]\nbase_url = "http://localhost:${port}/v1"\nenv_key = "${key}"
    [mcp_servers.docs]\nurl = "http://localhost:${port + 1}/mcp"`
  const opencode = (port: number, key: string) => ({
    provider: { own: { options: { baseURL: `http://localhost:${port}/v1`, apiKey: `{env:${key}}` } } },
    mcp: { docs: { url: `http://localhost:${port + 1}/mcp`, headers: { key: '{env:STRIPE_API_KEY}' } } },
  })
  const { needsOf } = user(
    {
      '.codex/config.toml': codex(4000, 'OWN_KEY'),
      '.config/opencode/opencode.jsonc': opencode(4000, 'OWN_KEY'),
      '.claude.json': { mcpServers: { docs: { url: '${DOCS:-http://localhost:4001}/mcp' } } },
      '.gemini/.env': 'GOOGLE_GEMINI_BASE_URL=http://localhost:4000',
      'project/.codex/config.toml': codex(5000, 'GITHUB_TOKEN'),
      'project/opencode.json': opencode(5000, 'GITHUB_TOKEN'),
      'project/.mcp.json': { mcpServers: { docs: { url: 'http://localhost:5000' } } },
    },
    keys,
  )
  const expected = { variables: ['OWN_KEY'], endpoints: ['http://localhost:4000', 'http://localhost:4001'] }
  expect([needsOf('codex'), needsOf('opencode')]).toMatchObject([expected, expected])
  expect(needsOf('claude').endpoints?.filter((url) => url.includes('localhost'))).toEqual([
    'http://localhost:4001',
  ])
  expect(needsOf('gemini').endpoints).toContain('http://localhost:4000')
})

test("the user's programs and linked skills are shown, and not all that they name or link to", () => {
  const { needsOf } = user({
    '.claude.json': {
      mcpServers: {
        files: { command: 'node', args: ['~/tools/server/dist/main.js', '~', '~/documents', '~/.ssh/id'] },
      },
    },
    'tools/server/package.json': {},
    'tools/server/dist/main.js': '',
    'package.json': {},
    'documents/diary.md': '',
    '.ssh/id': '',
    'dotfiles/pruning/SKILL.md': '',
    '.claude/skills/pruning': '->dotfiles/pruning',
    '.claude/skills/keys': '->.ssh',
    '.claude/skills/home': '->',
    // An agent can make these two links.
    'project/skill/more': '->documents',
    'project/commands': '->documents',
    '.claude/skills/shared': '->project/skill',
    '.claude/commands': '->project/commands',
  })
  expect(needsOf('claude').read?.sort()).toEqual([
    '.claude/skills',
    '.claude/skills/pruning',
    'dotfiles/pruning',
    'tools/server',
    'tools/server/dist/main.js',
  ])
})

test("the variables of the user's and the project's MCP servers are listed, if they are set", () => {
  const { env, project } = user(
    {
      '.claude.json': {
        mcpServers: { github: { env: { TOKEN: '${GITHUB_TOKEN}', UNSET: '${UNSET}', HOME: '${HOME}' } } },
      },
      '.codex/config.toml': '[mcp_servers.pay]\nbearer_token_env_var = "STRIPE_API_KEY"',
      'project/.gemini/settings.json': { mcpServers: { issues: { env: { TOKEN: '$GITHUB_TOKEN' } } } },
      'project/opencode.json': { mcp: { own: { headers: { key: '{env:OWN_KEY}' } } } },
    },
    keys,
  )
  expect(mcpVariables(env, project)).toEqual([
    { name: 'GITHUB_TOKEN', usedBy: 'the MCP servers "github" and "issues"' },
    { name: 'STRIPE_API_KEY', usedBy: 'the MCP server "pay"' },
    { name: 'OWN_KEY', usedBy: 'the MCP server "own"' },
  ])
})
