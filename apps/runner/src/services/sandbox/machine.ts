// What every sandbox sees of the machine.

import { homedir, userInfo } from 'node:os'
import { delimiter, dirname, isAbsolute, join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { nodePath } from '@wireroom/node/node-path'
import { isInside } from '@wireroom/node/paths'
import type { Environment } from '../../platform/system/environment.ts'
import { realPathOf } from '../../platform/system/sources.ts'
import { Mounts } from './mounts.ts'

/** The runner is built into `apps/runner/dist`. */
const installation = resolve(fileURLToPath(import.meta.url), '../../../..')

export const homeOf = (env: Environment): string => env.HOME || homedir()

export const inHome = (env: Environment, path: string): string => path.replace(/^~(?=\/)/, () => homeOf(env))

export const programFolders = (env: Environment): string[] =>
  (env.PATH ?? '').split(delimiter).filter(isAbsolute)

/** The system, without people's files, other disks, Wireroom's data, or the folders that hold sockets. */
export function machineMounts(env: Environment, dataFolders: readonly string[]): Mounts {
  const mounts = new Mounts()
  const personal = ['/home', '/root', '/Users', '/mnt', '/media', '/Volumes', homeOf(env), accountHome()]
  const settings = ['CONFIG', 'DATA', 'STATE'].map((name) => env[`XDG_${name}_HOME`])
  // A read-only mount does not stop a connection to a socket, and these hold Docker's, systemd's and tmux's.
  const shared = ['/tmp', '/var/tmp', '/run', env.TMPDIR, env.XDG_RUNTIME_DIR]
  const folders = [...personal, ...settings, ...shared].flatMap((path) => (path ? resolve(path) : []))
  // A system account may have `/` or `/usr/sbin` for a home.
  mounts.add(
    'empty',
    ...folders.filter((folder) => !/^\/($|usr\b|s?bin$|etc$|dev$)/.test(realPathOf(folder))),
  )
  mounts.forbid(...dataFolders)
  mounts.show('/etc/resolv.conf')
  return mounts
}

/** ssh goes by this, whatever HOME says. A container's user may have no account. */
export function accountHome(): string | undefined {
  try {
    return userInfo().homedir
  } catch {
    return undefined
  }
}

/** Wireroom's own code, which runs outside: in a project that is Wireroom's checkout, only what was built. */
export function ownCode(project: string): string[] {
  const built = ['cli', 'runner', 'sync', 'web'].map((app) => `apps/${app}/dist`)
  const folders = isInside(project, installation)
    ? ['node_modules', ...built].map((path) => join(installation, path))
    : [installation.replace(/(?<=\/node_modules)\/.*/, '')]
  // Node may be named by a link, which only its folder can protect.
  return [isInside(nodePath, project) ? dirname(nodePath) : nodePath, ...folders]
}

/** Tell Node that the built code is made of modules. */
export const ownManifests = ['cli', 'runner'].map((app) => join(installation, 'apps', app, 'package.json'))
