import { spawn } from 'node:child_process'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { z } from 'zod'
import { homeOf } from '../sandbox/machine.ts'
import { companionsIn, hookCommand, inFolder, option } from './launching.ts'
import {
  type LaunchPlan,
  type Provider,
  type Screen,
  type Sight,
  serverName,
  toolTimeoutMs,
} from './provider.ts'
import { dialogOn, errorAfterPrompt } from './screens.ts'
import { standardHooks } from './standard-hooks.ts'

const hookListingMs = 20_000

/** A JSON string is also a TOML string. */
const toml = JSON.stringify
const set = (key: string, value: string) => ['-c', `${key}=${value}`]

function hookFlags(): string[] {
  const on = (event: string, more = '', command = hookCommand(), matcher = '') =>
    set(`hooks.${event}`, `[{${matcher}hooks=[{type="command",command=${toml(command)}${more}}]}]`)
  const uncut = ',additionalContextLimit=0'
  return [
    // The role travels with this hook: `developer_instructions` would replace the user's own, and a resumed
    // conversation would ignore a change of it.
    ...on('SessionStart', uncut),
    ...on('UserPromptSubmit', uncut),
    ...on('PreToolUse', '', hookCommand('guard'), 'matcher="apply_patch",'),
    ...['PermissionRequest', 'Stop', 'Interrupt'].flatMap((event) => on(event)),
  ]
}

const hookListing = z.object({
  result: z.object({
    data: z.array(
      z.object({
        hooks: z.array(z.object({ key: z.string(), source: z.string(), currentHash: z.string() })),
      }),
    ),
  }),
})

/**
 * Vouches, for one run, for the hooks in `flags` and no others. Only Codex can compute their hashes. If it does
 * not answer, it asks the person to review them instead.
 */
async function trustFlags({ program, cwd, env, confine }: LaunchPlan, flags: string[]): Promise<string[]> {
  const command = confine({ program, args: [...flags, 'app-server'], cwd, env })
  // A sandbox ignores gentler signals.
  const killSignal = command.program === program ? 'SIGTERM' : 'SIGKILL'
  const server = spawn(command.program, command.args, {
    cwd,
    env: command.env,
    killSignal,
    stdio: ['pipe', 'pipe', 'ignore'],
    timeout: hookListingMs,
  })
  for (const emitter of [server, server.stdin]) emitter.on('error', () => {})
  for (const message of [
    { id: 1, method: 'initialize', params: { clientInfo: { name: serverName, version: '1' } } },
    { method: 'initialized' },
    { id: 2, method: 'hooks/list', params: { cwds: [cwd] } },
  ]) {
    server.stdin.write(`${JSON.stringify(message)}\n`)
  }

  try {
    for await (const line of createInterface(server.stdout)) {
      if (!line.startsWith('{"id":2,')) continue
      const hooks = hookListing.safeParse(JSON.parse(line)).data?.result.data[0]?.hooks ?? []
      const states = hooks
        .filter(({ source }) => source === 'sessionFlags')
        .map(({ key, currentHash }) => `${toml(key)}={trusted_hash=${toml(currentHash)}}`)
      return set('hooks.state', `{${states.join(',')}}`)
    }
    return []
  } finally {
    server.stdin.end()
    server.kill(killSignal)
  }
}

/** A menu marks its choice as the input marks its first line, but it hides the cursor. */
function inputOn({ title, lines, cursor }: Screen): Sight['input'] {
  const first = lines.findLastIndex((line, y) => y <= cursor.y && /^\S/.test(line))
  if (!cursor.shown || title.includes('Action Required') || !/^[›!]/.test(lines[first] ?? ''))
    return undefined
  const alone = first === cursor.y && !/^ {2}\S/.test(lines[first + 1] ?? '')
  return alone && cursor.x === 2 && cursor.solid.trim() === '›' ? 'empty' : 'draft'
}

export const codex: Provider = {
  title: 'Codex',
  command: 'codex',
  release: { name: '@openai/codex', version: '0.177.3' },

  async launch(plan) {
    const { mcpUrl, conversation, model, permissionMode } = plan
    const hooks = hookFlags()
    const server = `mcp_servers.${serverName}`
    return {
      args: [
        ...(conversation ? ['resume'] : []),
        '--no-daemon',
        ...option('--enable', 'mcp_tool_list_changed'),
        ...set(`${server}.url`, toml(mcpUrl)),
        ...set(`${server}.bearer_token_env_var`, toml('WIREROOM_MCP_TOKEN')),
        ...set(`${server}.default_tools_approval_mode`, toml('approve')),
        ...set(`${server}.tool_timeout_sec`, String(toolTimeoutMs / 1000)),
        ...set(`${server}.omit_tools_from`, toml(['deferred'])),
        ...hooks,
        ...(await trustFlags(plan, hooks)),
        ...option('--model', model),
        ...option('--sandbox', permissionMode),
        ...(conversation ? ['--', conversation] : []),
      ],
    }
  },

  footprint({ env }) {
    const own = env.CODEX_HOME || join(homeOf(env), '.codex')
    const settings = ['agents', 'hooks', 'hooks.json', 'plugins', 'prompts', 'rules', 'skills']
    return {
      empty: [`${own}/`],
      read: [...inFolder(own, ...settings, 'packages'), ...companionsIn(own)],
      copy: inFolder(own, 'config.toml'),
      write: inFolder(own, 'sessions/', 'auth.json'),
    }
  },

  hooks: standardHooks,
  announcesStart: false,

  look(screen) {
    const { title, lines, cursor } = screen
    const input = inputOn(screen)
    const above = lines.slice(0, cursor.y)
    return {
      input,
      busy: /^[⠁-⣿]/.test(title) || above.slice(-6).some((line) => line.includes('esc to interrupt)')),
      dialog: input ? undefined : dialogOn(screen, /1\. Yes, proceed \(y\)/),
      error: errorAfterPrompt(screen, /^› /, /^■ (?!Conversation interrupted)/),
      // The title names the conversation, once there is one.
      blank:
        !title.includes(' | ') &&
        above.some((line) => line.includes('>_ OpenAI Codex')) &&
        !above.some((line) => line.startsWith('› ')),
    }
  },

  lostConversation: /No saved session found/,
  interruptKeys: ['\x1b'],
  permissionKeys: { allow: 'y', deny: '\x1b' },
}
