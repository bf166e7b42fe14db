// The part of `wireroom doctor` that looks for programs, by the same means as the runner does.
import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import type { Finding } from '@wireroom/protocol'
import { isRefusal } from '@wireroom/rules'
import { findChromium } from '../kinds/browser/chromium.ts'
import { childEnvironment, findProgram } from '../platform/system/environment.ts'
import { providers } from '../services/providers/index.ts'
import { selfTest } from '../services/sandbox/self-test.ts'

const env = await childEnvironment()
const find = (program: string) => findProgram(program, env, '/')
const run = (path: string, ...args: string[]) => promisify(execFile)(path, args, { env, timeout: 10_000 })
const present = (check: string, found: string): Finding => ({ check, status: 'ok', found })
/** Wireroom runs without any one of these. */
const lacking = (check: string, found: string, fix: string): Finding => ({
  check,
  status: 'warn',
  found,
  fix,
})

async function git(): Promise<Finding> {
  const version = await run(find('git') ?? 'git', '--version').catch(() => undefined)
  if (version) return present('git', version.stdout.trim())
  return lacking('git', 'Not found', 'Install git, for Git Nodes, worktrees and reviews.')
}

/** None is run: it would read its user's login, and may update itself or call its maker. */
function agents(): Finding[] {
  return Object.values(providers).map(({ title, command, release }) => {
    const path = find(command)
    if (path) return present(title, path)
    return lacking(title, `No "${command}" on the PATH`, `To use it: npm install --global ${release.name}`)
  })
}

async function chromium(): Promise<Finding> {
  const path = await findChromium()
  return isRefusal(path)
    ? lacking('Chromium', 'Not found, so Browser Nodes cannot open', path.message)
    : present('Chromium', path)
}

async function sandbox(): Promise<Finding> {
  const ability = await selfTest()
  if (ability.system !== 'none')
    return present('Sandbox', ability.system === 'linux' ? ability.bubblewrap : 'Seatbelt')
  const { cause, remedy, command } = ability
  return lacking('Sandbox', `Agents will wait: ${cause}`, `${remedy}${command ? `: ${command}` : '.'}`)
}

export const findings: Finding[] = [await git(), ...agents(), await chromium(), await sandbox()]
