// What a program started by the runner finds around it.
import { spawn } from 'node:child_process'
import { accessSync, constants, statSync } from 'node:fs'
import { userInfo } from 'node:os'
import { delimiter, dirname, isAbsolute, join, resolve } from 'node:path'
import { isInside } from '@wireroom/node/paths'
import { realPathOf } from './sources.ts'

export type Environment = Record<string, string>

const withheld = [
  /^WIREROOM_/,
  // A coding agent that sees its own marker takes itself for a nested run, and refuses or acts differently.
  /^(CLAUDECODE|CLAUDE_(PID|PROJECT_DIR|ENV_FILE|AGENT_SDK_VERSION))$/,
  /^CLAUDE_CODE_(ENTRYPOINT|SSE_PORT|SESSION_\w+|CHILD_SESSION|EXECPATH|MESSAGING_\w+)$/,
  /^CODEX_(SANDBOX\w*|THREAD_ID|SESSION_ID|CI|MANAGED_\w+)$/,
  /^(GEMINI_CLI(_NO_RELAUNCH|_IDE_\w+)?|OPENCODE(_PID)?|CURSOR_AGENT|AI_AGENT|AGENT)$/,
  // These describe the terminal that Wireroom itself was started in.
  /^(TMUX(_PANE)?|STY|WINDOW(ID)?|TERMCAP|COLUMNS|LINES|TERM_(PROGRAM\w*|SESSION_ID)|VTE_VERSION)$/,
]
const setByNpm = /^(npm_\w+|INIT_CWD|NODE|COLOR)$/
const searchPaths = ['PATH', 'LD_LIBRARY_PATH', 'DYLD_LIBRARY_PATH', 'PYTHONPATH', 'NODE_PATH']
const loginShellMs = 5000

let loginPath: Promise<string> | undefined

/**
 * The user's environment, for everything that the runner starts. A service has a bare PATH, so the login
 * shell is asked for its own, once. Folders that only the runner's PATH has were added on purpose, and lead.
 */
export async function childEnvironment(): Promise<Environment> {
  const env = withoutOurs(process.env)
  loginPath ??= askLoginShell(env)
  const login = foldersOf(await loginPath)
  const added = foldersOf(env.PATH).filter((folder) => !login.includes(folder))
  return { ...env, PATH: [...new Set([...added, ...login])].join(delimiter) }
}

const untrusted: string[] = []

/** Names the folders that sandboxes can write. */
export function distrust(...folders: string[]): void {
  untrusted.push(...folders)
}

/** For what the runner itself runs outside a sandbox, such as git. It finds no program or library that one wrote. */
export async function trustedEnvironment(): Promise<Environment> {
  const env = await childEnvironment()
  const isTrusted = (folder: string) =>
    isAbsolute(folder) &&
    !untrusted.some((each) => isInside(folder, each) || isInside(realPathOf(folder), each))
  for (const name of searchPaths) {
    const kept = foldersOf(env[name]).filter(isTrusted).join(delimiter)
    if (kept) env[name] = kept
    else delete env[name]
  }
  return env
}

export function withoutOurs(source: NodeJS.ProcessEnv): Environment {
  const npmPackage = source.npm_package_json
  const patterns = npmPackage ? [...withheld, setByNpm] : withheld
  const env: Environment = {}
  for (const [name, value] of Object.entries(source)) {
    if (value !== undefined && !patterns.some((pattern) => pattern.test(name))) env[name] = value
  }
  if (npmPackage) {
    const addedByNpm = (folder: string) =>
      folder.endsWith('/node-gyp-bin') ||
      (folder.endsWith('/node_modules/.bin') && npmPackage.startsWith(join(dirname(dirname(folder)), '/')))
    env.PATH = foldersOf(env.PATH)
      .filter((folder) => !addedByNpm(folder))
      .join(delimiter)
  }
  return env
}

export function userShell(env: Environment): string {
  return env.SHELL || userInfo().shell || '/bin/sh'
}

/** Where a program is, as a shell in `cwd` would find it. */
export function findProgram(program: string, env: Environment, cwd: string): string | undefined {
  const folders = program.includes('/') ? [''] : foldersOf(env.PATH)
  return folders.map((folder) => resolve(cwd, folder, program)).find(isProgram)
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK)
    return statSync(path).isFile()
  } catch {
    return false
  }
}

const foldersOf = (path = '') => path.split(delimiter).filter(Boolean)

/** Interactive too, because version managers set themselves up in the rc file. Empty if the shell fails. */
function askLoginShell(env: Environment): Promise<string> {
  return new Promise((answer) => {
    // In a session of its own, so that it cannot take over the terminal that Wireroom runs in.
    const shell = spawn(userShell(env), ['-ilc', 'echo; echo wireroom-path; printenv PATH'], {
      env,
      detached: true,
      stdio: ['ignore', 'pipe', 'ignore'],
      timeout: loginShellMs,
      killSignal: 'SIGKILL',
    })
    let printed = ''
    // There is no pipe if the runner is out of descriptors.
    shell.stdout?.setEncoding('utf8').on('data', (text) => {
      printed += text
      const path = /^wireroom-path\n(.*)\n/m.exec(printed)?.[1]
      if (path !== undefined) answer(path)
    })
    shell.on('error', () => answer('')).on('close', () => answer(''))
    // A daemon that an rc file started can hold the pipe open for ever.
    setTimeout(answer, loginShellMs, '').unref()
  })
}
