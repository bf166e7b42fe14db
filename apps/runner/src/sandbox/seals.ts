// Whether a running sandbox's mounts still hold. The kernel drops one when its file is replaced from outside.
import { statSync } from 'node:fs'
import type { KernelLayer } from '@wireroom/protocol'
import { realPathOf } from '../workspace/sources.ts'
import type { Mounts } from './mounts.ts'

export class Seals {
  readonly #guarded = new Map<string, string | undefined>()
  readonly #others = new Map<string, string | undefined>()

  /** `copiesOf` gives the absolute paths of a guarded source: the project's, and a worktree's copy. */
  constructor(
    private readonly mounts: Mounts,
    private readonly copiesOf: (source: string) => string[],
  ) {}

  /** Makes a guarded source read-only, wherever it was writable. */
  guard(source: string): void {
    for (const real of this.copiesOf(source).map((path) => realPathOf(path))) {
      if (this.mounts.accessAt(real) !== 'write' || !fileAt(real)) continue
      this.#guarded.set(real, fileAt(real)?.identity)
      this.mounts.add('read', real)
    }
  }

  /** Remembers other mounted paths, for `broken`. */
  watch(paths: string[]): void {
    for (const path of paths) this.#others.set(path, fileAt(path)?.identity)
  }

  /** The watched paths that no longer name what was mounted. */
  broken(): string[] {
    return [...this.#others].flatMap(([path, identity]) => (fileAt(path)?.identity === identity ? [] : path))
  }

  /** Whether a file is still read-only here that is no longer among the guarded sources. */
  outlasts(sources: string[]): boolean {
    const wanted = sources.flatMap(this.copiesOf).map((path) => realPathOf(path))
    return [...this.#guarded].some(([path, was]) => !wanted.includes(path) && fileAt(path)?.identity === was)
  }

  layerOf(source: string): KernelLayer {
    const layers = this.copiesOf(source).map((path) => this.#layerAt(path))
    // A worktree need not have a copy.
    return (
      layers.find((layer, index) => layer !== 'enforced' && (index === 0 || layer !== 'missing')) ??
      'enforced'
    )
  }

  #layerAt(path: string): KernelLayer {
    const real = realPathOf(path)
    const file = fileAt(real)
    const isWritable = (each: string) => this.mounts.accessAt(each) === 'write'
    if (this.#guarded.has(real) || isWritable(real)) {
      if (!file) return 'missing'
      if (this.#guarded.get(real) !== file.identity) return 'restart'
    }
    // Nothing can be mounted on a symbolic link, and another hard link is another way in.
    const isRelinkable = real !== path && isWritable(path)
    return isRelinkable || file?.hasOtherNames ? 'linked' : 'enforced'
  }
}

function fileAt(path: string): { identity: string; hasOtherNames: boolean } | undefined {
  try {
    const stats = statSync(path, { bigint: true })
    // A file that is replaced twice often gets its first inode number back.
    const identity = `${stats.dev}:${stats.ino}:${stats.birthtimeNs}`
    return { identity, hasOtherNames: stats.isFile() && stats.nlink > 1 }
  } catch {
    return undefined
  }
}
