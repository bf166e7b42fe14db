// Installs and builds a checkout. Plain JavaScript with no dependencies, because it runs before the install.
import { spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'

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
 * Calls `install` unless the folder's `node_modules` was made from this lockfile for this Node ABI.
 * @param {string} folder
 * @param {() => void} install
 */
export function installOnce(folder, install) {
  const stamp = join(folder, 'node_modules/.wireroom-stamp')
  const lockfile = readFileSync(join(folder, 'package-lock.json'))
  const wanted = createHash('sha256').update(lockfile).update(process.versions.modules).digest('hex')
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted) return
  install()
  writeFileSync(stamp, wanted)
}

/** The flags undo what an enclosing `npm install -g` or `npm pack --dry-run` passes down. */
const cleanInstall = ['ci', '--include=dev', '--global=false', '--dry-run=false']

/**
 * @param {{ installed?: boolean, turboArgs?: string[] }} [options] `installed`: npm has just installed.
 */
export async function setUp({ installed = false, turboArgs = [] } = {}) {
  // Our own `npm ci` runs `prepare`, which would start all this again.
  if (process.env.WIREROOM_INSTALLING) return
  const unlock = await lock()
  installOnce(root, () => {
    if (installed && existsSync(bin('turbo'))) return
    console.error('Installing dependencies. The first time, compiling SQLite can take a few minutes.')
    run('npm', cleanInstall, { env: { ...process.env, WIREROOM_INSTALLING: '1' } })
  })
  run(bin('turbo'), ['run', 'build', '--output-logs=errors-only', '--no-update-notifier', ...turboArgs], {
    env: { ...process.env, NEXT_TELEMETRY_DISABLED: '1', TURBO_TELEMETRY_DISABLED: '1' },
  })
  unlock()
}

/** Two first starts at once would each delete the other's half-made `node_modules`. */
async function lock() {
  const path = join(root, '.build.lock')
  const unlock = () => {
    process.off('exit', unlock)
    rmSync(path, { force: true })
  }
  for (;;) {
    try {
      writeFileSync(path, String(process.pid), { flag: 'wx' })
      process.on('exit', unlock)
      return unlock
    } catch (error) {
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== 'EEXIST') throw error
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
