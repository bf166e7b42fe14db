// What every sandbox sees of the machine.
import { readdirSync } from 'node:fs'
import { homedir } from 'node:os'
import { delimiter, isAbsolute, join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { isInside } from '@wireroom/protocol/paths'
import type { Environment } from '../sessions/environment.ts'
import { realPathOf } from '../workspace/sources.ts'
import { Mounts } from './mounts.ts'

/** The runner is built into `apps/runner/dist`. */
const installation = resolve(fileURLToPath(import.meta.url), '../../../..')

export const homeOf = (env: Environment): string => env.HOME || homedir()

export const programFolders = (env: Environment): string[] =>
  (env.PATH ?? '').split(delimiter).filter(isAbsolute)

export function machineMounts(env: Environment, hidden: readonly string[]): Mounts {
  const mounts = new Mounts()
  const home = homeOf(env)
  // A read-only mount does not stop a connection to a socket, and these hold Docker's, systemd's and tmux's.
  const shared = ['/tmp', '/var/tmp', '/run', env.TMPDIR, env.XDG_RUNTIME_DIR]
  mounts.add('empty', ...shared.flatMap((path) => (path ? resolve(path) : [])))

  // Programs put lock files and histories in the home folder, so it takes new files, and forgets them.
  if (realPathOf(home) !== '/' && !hidden.some((folder) => isInside(realPathOf(home), folder))) {
    mounts.add('empty', home)
    for (const entry of readdirSync(home, { withFileTypes: true })) {
      if (entry.isSymbolicLink()) mounts.keepLink(join(home, entry.name))
      else if (entry.isFile() || entry.isDirectory()) mounts.add('read', join(home, entry.name))
    }
  }
  mounts.add('empty', env.XDG_CACHE_HOME || join(home, '.cache'), join(home, '.npm'))
  mounts.add('empty', join(home, '.docker/run'), join(home, '.docker/desktop'))

  for (const path of ['/etc/resolv.conf', ...programFolders(env)]) {
    if (mounts.accessAt(mounts.keepLink(path)) === 'empty') mounts.add('read', path)
  }
  mounts.add('empty', ...hidden)
  return mounts
}

/** Wireroom's own code, which runs outside: in a project that is Wireroom's checkout, only what was built. */
export function ownCode(project: string): string[] {
  const built = ['cli', 'runner', 'sync', 'web'].map((app) => `apps/${app}/dist`)
  const folders = isInside(project, installation)
    ? ['node_modules', ...built].map((path) => join(installation, path))
    : [installation.replace(/(?<=\/node_modules)\/.*/, '')]
  return [process.execPath, ...folders]
}
