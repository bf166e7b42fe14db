import { lstatSync, readlinkSync } from 'node:fs'
import { dirname, isAbsolute, join, resolve } from 'node:path'
import { isInside } from '@wireroom/node/paths'

const longestLinkChain = 40

/** Where an absolute path leads, and every file, folder and link on the way there. */
export function follow(path: string): { real: string; passed: string[] } {
  const passed: string[] = []
  const rest = path.split('/')
  let real = '/'
  let links = 0
  for (let name = rest.shift(); name !== undefined; name = rest.shift()) {
    real = join(real, name)
    // A link here leads elsewhere for each process that reads it.
    if (real === '/proc') return { real: join(real, ...rest), passed }
    passed.push(real)
    const target = targetOf(real)
    if (target === undefined) continue
    if (++links > longestLinkChain) return { real: '/', passed }
    rest.unshift(...target.split('/'))
    real = isAbsolute(target) ? '/' : dirname(real)
  }
  return { real, passed }
}

function targetOf(path: string): string | undefined {
  try {
    return readlinkSync(path)
  } catch {
    return undefined
  }
}

export function statOf(path: string) {
  try {
    return lstatSync(path, { bigint: true })
  } catch {
    return undefined
  }
}

/** The part of the disk that a Docker Node may use unasked: its checkout. */
export class Bounds {
  constructor(
    readonly root: string,
    /** Real paths that are never part of it, even where it holds them. */
    private readonly closed: readonly string[] = [],
  ) {}

  /** Where an absolute path leads, if that is out of bounds. */
  outside(path: string): string | undefined {
    // Some programs take `..` out of a path before they follow its links, and some after.
    return [path, resolve(path)].map((each) => follow(each).real).find((real) => !this.#holds(real))
  }

  /** For a person: `path`, and where it leads if that is elsewhere. */
  describeOutside(path: string): string | undefined {
    const real = this.outside(path)
    return real && (real === resolve(path) ? real : `${path} (a link to ${real})`)
  }

  #holds(real: string): boolean {
    const overlaps = (closed: string) =>
      isInside(closed, real) || (isInside(real, closed) && !isInside(this.root, closed))
    return (
      isInside(real, this.root) && !isInside(real, join(this.root, '.git')) && !this.closed.some(overlaps)
    )
  }
}
