// Runs Wireroom as a user who is not root, as people do. Tests that run as such a user already need nothing.
import { execFileSync } from 'node:child_process'
import { mkdirSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { repository, type Wireroom } from './wireroom.ts'

const isRoot = process.getuid?.() === 0

/** Call it last in `prepare`. */
export function runAsOrdinaryUser(wireroom: Wireroom): void {
  if (!isRoot) return
  // The repository may lie in a folder that only root can enter, so it is mounted in another.
  const [original, mounted] = [resolve(repository), join(wireroom.root, 'installation')]
  mkdirSync(mounted)
  const moved = (text: string) => text.replaceAll(`${original}/`, `${mounted}/`)
  wireroom.cli = moved(wireroom.cli)
  Object.assign(wireroom.env, { PATH: moved(wireroom.env.PATH ?? '') })
  const script =
    'mount --bind "$1" "$2" && cd / && shift 2 && exec setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups "$@"'
  Object.assign(wireroom, {
    launcher: ['/usr/bin/unshare', '--mount', '/bin/sh', '-c', script, 'sh', original, mounted],
  })
  handOver(wireroom)
}

/** Gives that user the files that the test has written since. */
export function handOver({ root }: Pick<Wireroom, 'root'>): void {
  if (isRoot) execFileSync('chown', ['-hR', 'nobody:', root])
}
