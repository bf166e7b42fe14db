// Installs and builds a checkout. Plain JavaScript with no dependencies, because it runs before the install.
import { spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { runStep } from './progress.js'

export const root = fileURLToPath(new URL('..', import.meta.url))

/**
 * Runs a program to its end, and exits if it fails. Its output goes to standard error, which leaves
 * standard output to `wireroom up --json`.
 * @param {string} program
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export function run(program, args, options) {
  const { status, error } = spawnSync(program, args, { cwd: root, stdio: ['ignore', 2, 2], ...options })
  if (status === 0) return
  console.error(`\`${program} ${args.join(' ')}\` failed${error ? `: ${error.message}` : '.'}`)
  process.exit(status ?? 1)
}

/** @param {string} name */
export const bin = (name) => join(root, 'node_modules/.bin', name)

/**
 * What to call after installing, unless the folder's `node_modules` was made from this lockfile for this Node ABI.
 * @param {string} folder
 */
function pendingStamp(folder) {
  const stamp = join(folder, 'node_modules/.wireroom-stamp')
  const lockfile = readFileSync(join(folder, 'package-lock.json'))
  const wanted = createHash('sha256').update(lockfile).update(process.versions.modules).digest('hex')
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted) return undefined
  return () => writeFileSync(stamp, wanted)
}

/**
 * Calls `install` unless the folder's `node_modules` is up to date.
 * @param {string} folder
 * @param {() => void} install
 */
export function installOnce(folder, install) {
  const stamp = pendingStamp(folder)
  if (!stamp) return
  install()
  stamp()
}

/**
 * @param {{ installed?: boolean, turboArgs?: string[] }} [options] `installed`: npm has just installed.
 */
export async function setUp({ installed = false, turboArgs = [] } = {}) {
  // Our own `npm ci` runs `prepare`, which would start all this again.
  if (process.env.WIREROOM_INSTALLING) return
  const unlock = await lock()
  const stamp = pendingStamp(root)
  if (stamp && !(installed && existsSync(bin('turbo')))) await install()
  stamp?.()
  await build(turboArgs)
  unlock()
}

function install() {
  const { packages } = JSON.parse(readFileSync(join(root, 'package-lock.json'), 'utf8'))
  const needed = Object.keys(packages).filter((path) => /node_modules/.test(path) && !packages[path].optional)
  /** @type {import('./progress.js').Step} */
  const step = {
    title: 'Installing dependencies. The first time, this takes a few minutes.',
    doing() {
      if (existsSync(join(root, 'node_modules/better-sqlite3/build/Makefile'))) return 'compiling SQLite'
      const fetched = needed.filter((path) => existsSync(join(root, path, 'package.json')))
      return `${fetched.length} of ${needed.length} packages`
    },
    advice: (output) =>
      output.includes('gyp ERR!')
        ? 'The native modules need a C++ compiler, make and Python: run "sudo apt install build-essential ' +
          'python3" on Debian or Ubuntu, or "xcode-select --install" on macOS. Then start again.'
        : undefined,
  }
  // The flags undo what an enclosing `npm install -g` or `npm pack --dry-run` passes down.
  const args = ['ci', '--include=dev', '--global=false', '--dry-run=false']
  return runStep(step, 'npm', args, { cwd: root, env: { ...process.env, WIREROOM_INSTALLING: '1' } })
}

/** @param {string[]} turboArgs */
function build(turboArgs) {
  const step = { title: 'Building what has changed.', doing: () => 'building' }
  const args = ['run', 'build', '--output-logs=errors-only', '--no-update-notifier', ...turboArgs]
  const env = { ...process.env, NEXT_TELEMETRY_DISABLED: '1', TURBO_TELEMETRY_DISABLED: '1' }
  return runStep(step, bin('turbo'), args, { cwd: root, env })
}

/** Two first starts at once would each delete the other's half-made `node_modules`. */
async function lock() {
  const path = join(root, '.build.lock')
  const unlock = () => {
    process.off('exit', unlock)
    rmSync(path, { force: true })
  }
  for (let tries = 0; ; tries++) {
    try {
      writeFileSync(path, String(process.pid), { flag: 'wx' })
      process.on('exit', unlock)
      return unlock
    } catch (error) {
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== 'EEXIST') throw error
      if (tries === 5) console.error('Waiting for another command, which is setting up this checkout.')
      await sleep(200)
      if (isAbandoned(path)) rmSync(path, { force: true })
    }
  }
}

/** @param {string} path */
function isAbandoned(path) {
  try {
    const holder = Number(readFileSync(path, 'utf8'))
    return holder === 0 || !process.kill(holder, 0)
  } catch (error) {
    return /** @type {NodeJS.ErrnoException} */ (error).code === 'ESRCH'
  }
}
