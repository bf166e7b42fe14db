// The system's settings that a sandbox needs otherwise than the machine does.

import { existsSync, readdirSync } from 'node:fs'
import { hostname } from 'node:os'
import { join } from 'node:path'
import { nodePath } from '@wireroom/node/node-path'
import { quote } from '../../platform/system/commands.ts'
import { nameServer } from '../network/names.ts'
import type { GeneratedFiles } from './files.ts'
import type { Mounts } from './mounts.ts'
import { readText } from './registries.ts'

const sshFolder = '/etc/ssh/ssh_config.d'

/** Every name but the machine's own goes to the sandbox's name server. */
export function replaceResolver(mounts: Mounts, files: GeneratedFiles): void {
  mounts.put('read', files.pathOf(`nameserver ${nameServer}\n`), '/etc/resolv.conf')
  const local = readText('/etc/hosts').match(/^\s*(127\.|::1\s).*$/gm) ?? []
  const hosts = ['127.0.0.1 localhost', ...local, `127.0.0.1 ${hostname()}`, '']
  mounts.put('read', files.pathOf(hosts.join('\n')), '/etc/hosts')
}

/**
 * ssh refuses included settings that root does not own, and in a sandbox root's files are nobody's. So it gets
 * copies. With `tunnel`, it also goes through the proxy.
 */
export function replaceSshSettings(mounts: Mounts, files: GeneratedFiles, tunnel: string | undefined): void {
  mounts.add('empty', sshFolder)
  for (const name of existsSync(sshFolder) ? readdirSync(sshFolder) : []) {
    // Such a file may include others of root's in turn, as Fedora's does.
    const text = readText(join(sshFolder, name)).replace(/^\s*Include\s.*$/gim, '')
    mounts.put('read', files.pathOf(text), join(sshFolder, name))
  }
  if (!tunnel) return
  const text = `${readText('/etc/ssh/ssh_config')}\nHost *\nProxyCommand ${tunnelCommand(tunnel)}\n`
  mounts.put('read', files.pathOf(text), '/etc/ssh/ssh_config')
}

export const tunnelCommand = (tunnel: string): string =>
  `env -u NODE_OPTIONS ${[nodePath, tunnel].map(quote).join(' ').replaceAll('%', '%%')} %h %p`
