// Part of the launch contract, for Node alone: the ports on which a data folder's processes listen.
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

/** Each port is an empty file named `PORT.PID`, which counts only while that process lives. */
export class OwnPorts {
  readonly #folder: string
  /** This process's own, which count even if somebody clears the folder. */
  readonly #mine = new Set<number>()

  constructor(data: string) {
    this.#folder = join(data, 'ports')
  }

  /** Says that this process listens on the port. The function that it returns says that it no longer does. */
  note(port: number): () => void {
    const pathOf = (name: string) => join(this.#folder, name)
    const name = `${port}.${process.pid}`
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 })
    for (const left of this.#names().filter((each) => !isAlive(each))) rmSync(pathOf(left), { force: true })
    writeFileSync(pathOf(name), '', { mode: 0o600 })
    this.#mine.add(port)
    return () => {
      this.#mine.delete(port)
      rmSync(pathOf(name), { force: true })
    }
  }

  /** As they are now, whichever process noted them. */
  all(): number[] {
    const noted = this.#names().filter(isAlive)
    return [...this.#mine, ...noted.map((name) => Number.parseInt(name, 10))]
  }

  #names(): string[] {
    return existsSync(this.#folder) ? readdirSync(this.#folder).filter((name) => /^\d+\.\d+$/.test(name)) : []
  }
}

function isAlive(name: string): boolean {
  try {
    return process.kill(Number(name.split('.')[1]), 0)
  } catch {
    return false
  }
}
