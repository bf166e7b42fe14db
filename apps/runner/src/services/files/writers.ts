// Which programs hold a file open for writing. Only Linux tells, and only of this user's programs.
import { constants, readdirSync, readFileSync, readlinkSync } from 'node:fs'
import { attempt } from '../../platform/system/attempt.ts'

interface Descriptor {
  pid: string
  number: string
}

const accessMode = 0b11

/**
 * The writers of one file. One that appends, as `>>` does, is safe to save under. Any other, such as `>`, writes
 * on at its own offset, over whatever has been saved there.
 */
export class Writers {
  #known: Descriptor[] = []
  #mayBeMore = true

  /** Another program has changed the file. A known writer explains an append, so that needs no new search. */
  noteChange(wasAppend: boolean): void {
    this.#mayBeMore ||= !wasAppend || this.#known.length === 0
  }

  wouldOverwrite(path: string): boolean {
    const candidates = this.#mayBeMore ? allDescriptors() : this.#known
    this.#mayBeMore = false
    this.#known = candidates.filter(
      (each) => targetOf(each) === path && (flagsOf(each) & accessMode) === constants.O_WRONLY,
    )
    return this.#known.some((each) => (flagsOf(each) & constants.O_APPEND) === 0)
  }
}

function allDescriptors(): Descriptor[] {
  const namesIn = (folder: string) => attempt(() => readdirSync(folder)) ?? []
  return namesIn('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => namesIn(`/proc/${pid}/fd`).map((number) => ({ pid, number })))
}

const targetOf = ({ pid, number }: Descriptor) => attempt(() => readlinkSync(`/proc/${pid}/fd/${number}`))

function flagsOf({ pid, number }: Descriptor): number {
  const info = attempt(() => readFileSync(`/proc/${pid}/fdinfo/${number}`, 'utf8'))
  return Number.parseInt(info?.match(/^flags:\s*(\d+)/m)?.[1] ?? '0', 8)
}
