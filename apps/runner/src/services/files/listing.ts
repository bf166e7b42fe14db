import { projectFiles } from './project.ts'
import { PathIndex } from './search.ts'

/** One listing serves a burst of keystrokes in a picker. */
const freshMs = 2000
const keptMs = 60_000
/** Listing more files than this takes longer than a keystroke may. */
const manyFiles = 10_000

/** A checkout's files while someone searches them. */
export class Listing {
  #next: Promise<PathIndex> | undefined
  /** The last index of a large checkout, which answers while the next is made. */
  #last: PathIndex | undefined
  #expiry: NodeJS.Timeout | undefined

  constructor(private readonly folder: string) {}

  index(): PathIndex | Promise<PathIndex> {
    this.#next ??= this.#list().finally(() => {
      setTimeout(
        () => {
          this.#next = undefined
        },
        this.#last ? 5 * freshMs : freshMs,
      ).unref()
    })
    return this.#last ?? this.#next
  }

  async #list(): Promise<PathIndex> {
    const index = new PathIndex(await projectFiles(this.folder))
    this.#last = index.paths.length > manyFiles ? index : undefined
    clearTimeout(this.#expiry)
    this.#expiry = setTimeout(() => {
      this.#last = undefined
    }, keptMs).unref()
    return index
  }
}
