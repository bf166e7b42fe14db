import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { refuse } from '@wireroom/rules'
import stripJsonComments from 'strip-json-comments'
import { z } from 'zod'
import { homeOf } from '../sandbox/machine.ts'
import { hookCommand, inFolder, option, writeIn } from './launching.ts'
import { type Hooks, type LaunchPlan, type Provider, serverName, toolTimeoutMs } from './provider.ts'
import { dialogOn, errorAfterPrompt } from './screens.ts'

const table = z.record(z.string(), z.unknown())
const settingsSchema = z.looseObject({
  mcpServers: table.default({}),
  hooks: table.default({}),
  context: z
    .looseObject({ fileName: z.union([z.string(), z.array(z.string())]).default('GEMINI.md') })
    .prefault({}),
})
type Settings = z.infer<typeof settingsSchema>

const instructionsFile = 'WIREROOM.md'

const userHomeOf = (env: LaunchPlan['env']) => env.GEMINI_CLI_HOME || homeOf(env)

function readSettings(path: string): Settings | undefined {
  try {
    const text = existsSync(path) ? new TextDecoder().decode(readFileSync(path)) : '{}'
    return settingsSchema.parse(JSON.parse(stripJsonComments(text)))
  } catch {
    return undefined
  }
}

function withWireroom(settings: Settings, { mcpUrl }: LaunchPlan): Settings {
  // The CLI expands these, which keeps the token off the disk, and from a user's redaction of variables.
  const env = { WIREROOM_MCP_TOKEN: '$WIREROOM_MCP_TOKEN', WIREROOM_HOOK_URL: '$WIREROOM_HOOK_URL' }
  const on = (event: string, command = hookCommand(), matcher?: string) => ({
    [event]: [
      ...[settings.hooks[event] ?? []].flat(),
      { matcher, hooks: [{ type: 'command', name: 'Wireroom', command, env }] },
    ],
  })
  const headers = { Authorization: `Bearer ${env.WIREROOM_MCP_TOKEN}` }
  return {
    ...settings,
    context: { ...settings.context, fileName: [settings.context.fileName, instructionsFile].flat() },
    mcpServers: {
      ...settings.mcpServers,
      [serverName]: { type: 'http', url: mcpUrl, headers, trust: true, timeout: toolTimeoutMs },
    },
    hooks: Object.assign(
      { ...settings.hooks },
      ...['SessionStart', 'BeforeAgent', 'Notification', 'AfterAgent'].map((event) => on(event)),
      on('BeforeTool', hookCommand('guard'), '^(write_file|replace)$'),
    ),
  }
}

/** Links what Gemini reads from the user's home folder into the agent's, its settings aside. */
function mirror(userHome: string, home: string): void {
  const own = join(userHome, '.gemini')
  const names = (existsSync(own) ? readdirSync(own) : []).filter(
    (name) => name !== 'settings.json' && name !== instructionsFile,
  )
  mkdirSync(join(home, '.gemini'), { recursive: true, mode: 0o700 })
  for (const path of ['.agents', '.env', ...names.map((name) => join('.gemini', name))]) {
    if (!existsSync(join(userHome, path))) continue
    // Conversations that began in a folder of the agent's own must stay where a resume finds them.
    if (path === '.gemini/tmp' && existsSync(join(home, path))) continue
    rmSync(join(home, path), { recursive: true, force: true })
    symlinkSync(join(userHome, path), join(home, path))
  }
}

const text = z.string().optional().catch(undefined)
const payloadSchema = z.object({
  hook_event_name: z.string(),
  session_id: text,
  source: text,
  prompt: z.string().default(''),
  prompt_response: z.string().default(''),
  tool_input: z.object({ file_path: text }).catch({}),
  notification_type: text,
  details: z
    .looseObject({ type: text, title: text, command: text, filePath: text, fileDiff: text })
    .catch({}),
})

const hooks: Hooks = {
  read(raw) {
    const payload = payloadSchema.safeParse(raw).data
    if (!payload) return undefined
    const { session_id: conversation, prompt, prompt_response: response, details } = payload
    switch (payload.hook_event_name) {
      case 'SessionStart':
        return payload.source === 'resume' ? { type: 'start', conversation } : { type: 'start' }
      case 'BeforeAgent':
        return { type: 'prompt', conversation, prompt }
      case 'BeforeTool':
        return { type: 'edit', paths: [payload.tool_input.file_path ?? []].flat() }
      case 'AfterAgent':
        // It says this after an API error too, which only the screen tells.
        if (response === '[no response text]') return undefined
        return { type: 'end', ending: { how: 'completed', text: response } }
      case 'Notification': {
        if (payload.notification_type !== 'ToolPermission' || details.type === 'ask_user') return undefined
        const { command, filePath, fileDiff, title = 'a tool' } = details
        const [wish, detail] = fileDiff
          ? [`change ${filePath}`, { format: 'diff', text: fileDiff } as const]
          : command
            ? ['run a command', { format: 'code', text: command } as const]
            : [`go on: ${title}`, { format: 'code', text: JSON.stringify(details, null, 2) } as const]
        return { type: 'permission', request: { wish, detail } }
      }
      default:
        return undefined
    }
  },

  write(answer) {
    if (answer.type === 'edit') return { decision: 'deny', reason: answer.denial }
    if (answer.type !== 'prompt') return {}
    return { hookSpecificOutput: { hookEventName: 'BeforeAgent', additionalContext: answer.context } }
  },
}

export const gemini: Provider = {
  title: 'Gemini CLI',
  command: 'gemini',
  release: { name: '@google/gemini-cli', version: '0.72.0' },

  /**
   * Gemini takes extra settings only from a file that root owns. So the agent gets a home folder of its own,
   * with a copy of the user's settings and links to all else, their login included.
   */
  async launch(plan) {
    const { env, folder, instructions, conversation, model, permissionMode } = plan
    const userHome = userHomeOf(env)
    const path = join(userHome, '.gemini', 'settings.json')
    const settings = readSettings(path)
    if (!settings)
      return refuse('invalid', `${path} is not a valid settings file. Correct it, then start again.`)

    const home = join(folder, 'gemini')
    mirror(userHome, home)
    writeIn(home, '.gemini/settings.json', withWireroom(settings, plan))
    writeIn(home, `.gemini/${instructionsFile}`, instructions)
    return {
      args: [
        ...option('--resume', conversation),
        ...option('--model', model),
        ...option('--approval-mode', permissionMode),
      ],
      env: {
        GEMINI_CLI_HOME: home,
        // Gemini replaces this file when it saves, which would cut a link and lose the person's answer.
        GEMINI_CLI_TRUSTED_FOLDERS_PATH:
          env.GEMINI_CLI_TRUSTED_FOLDERS_PATH ?? join(userHome, '.gemini', 'trustedFolders.json'),
      },
    }
  },

  footprint({ env, folder }) {
    const [users, own] = [join(userHomeOf(env), '.gemini'), join(folder, 'gemini', '.gemini')]
    return {
      // The runner writes these two at each launch, and would follow a link that was left in their place.
      read: [...inFolder(own, 'settings.json', instructionsFile), join(users, 'tmp/bin/')],
      write: [`${own}/`, ...inFolder(users, 'tmp/', 'oauth_creds.json')],
    }
  },

  hooks,
  announcesStart: true,

  look(screen) {
    const { title, lines, cursor } = screen
    const first = lines.findLastIndex((line, y) => y <= cursor.y && !/^ {3}|^$/.test(line))
    const inInput = cursor.x >= 3 && /^(│| ) ?[>*!] /.test(`${lines[first]} `)
    const empty = /^.{1,2}[>*] {3}Type your message/.test(lines[first] ?? '')
    return {
      input: inInput ? (empty ? 'empty' : 'draft') : undefined,
      busy: title.startsWith('✦') || lines.slice(-12).some((line) => line.includes('(esc to cancel, ')),
      dialog: inInput ? undefined : dialogOn(screen, /1\. Allow once/),
      error: errorAfterPrompt(screen, /^ > /, /^✕ /),
    }
  },

  lostConversation: /Error resuming session/,
  mention: /@/g,
  interruptKeys: ['\x1b'],
  permissionKeys: { allow: '1', deny: '\x1b' },
}
