// The file system as a sandbox sees it: everything read-only, but for what is mounted over that.
import { existsSync, mkdirSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { realPathOf } from '../workspace/sources.ts'

/** `empty` is a private folder in memory, and `copy` a private copy of a file inside one. */
export type Access = 'read' | 'write' | 'empty' | 'copy'

export class Mounts {
  readonly #mounts: Map<string, Access>
  readonly #links: Map<string, string>
  readonly #sources = new Map<string, string>()

  constructor(from?: Mounts) {
    this.#mounts = new Map(from ? from.#mounts : [['/', 'read']])
    this.#links = new Map(from ? from.#links : [])
  }

  /** A path that ends in `/` is a folder that is made if it is missing. Any other that is missing is left out. */
  add(access: Access, ...paths: string[]): void {
    for (const path of paths) {
      if (path.endsWith('/')) mkdirSync(path, { recursive: true })
      if (existsSync(path)) this.#mounts.set(this.keepLink(path), access)
    }
  }

  /** Shows a file or folder at another place, writable. */
  move(real: string, place: string): void {
    const inside = this.keepLink(resolve(place))
    this.#mounts.set(inside, 'write')
    this.#sources.set(inside, real)
  }

  /** Has the path lead where it does outside, even if it is a link in an emptied folder. Answers with that place. */
  keepLink(path: string): string {
    const [place, real] = [join(realPathOf(dirname(path)), basename(path)), realPathOf(path)]
    if (place !== real) this.#links.set(place, real)
    return real
  }

  /** What the sandbox may do at a real path. */
  accessAt(path: string): Access {
    return this.#mounts.get(path) ?? this.accessAt(dirname(path))
  }

  /** bubblewrap's options. They read each of `copies` from a descriptor, counting from 3. */
  options(): { args: string[]; copies: string[] } {
    const copies: string[] = []
    const outermostFirst = [...this.#withPins()].sort(([a], [b]) => a.length - b.length)
    const args = outermostFirst.flatMap(([path, access]) => {
      if (access === 'empty') return ['--tmpfs', path]
      if (access === 'copy') return ['--perms', '0600', '--file', `${copies.push(path) + 2}`, path]
      const bind = [access === 'read' ? '--ro-bind' : '--bind', this.#sources.get(path) ?? path, path]
      return path === '/' ? [...bind, '--dev', '/dev', '--proc', '/proc'] : bind
    })
    for (const [place, real] of this.#links) {
      if (this.accessAt(place) === 'empty') args.push('--symlink', real, place)
    }
    return { args, copies }
  }

  /**
   * Renaming a folder would carry a read-only file away, and free its path for another. A mount point cannot be
   * renamed, so each writable folder above a mount becomes one.
   */
  #withPins(): Map<string, Access> {
    const pinned = new Map(this.#mounts)
    for (const path of this.#mounts.keys()) {
      for (let above = dirname(path); this.accessAt(above) === 'write'; above = dirname(above)) {
        pinned.set(above, 'write')
      }
    }
    return pinned
  }
}
