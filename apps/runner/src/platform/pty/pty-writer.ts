import { writeSync } from 'node:fs'

const retryMs = 1

/**
 * Writes to a PTY in order. node-pty sends each key through the thread pool, where it waits behind file work,
 * and spins while the program does not read. The descriptor never blocks, so this writes at once.
 */
export class PtyWriter {
  readonly #waiting: Buffer[] = []

  constructor(
    private readonly descriptor: number,
    /** Once this is false, the descriptor's number may be another file's. */
    private readonly isOpen: () => boolean,
  ) {}

  write(data: string | Buffer): void {
    if (this.#waiting.push(Buffer.from(data)) === 1) this.#flush()
  }

  #flush(): void {
    try {
      for (let next = this.#waiting[0]; next && this.isOpen(); next = this.#waiting[0]) {
        const written = writeSync(this.descriptor, next)
        if (written < next.length) this.#waiting[0] = next.subarray(written)
        else this.#waiting.shift()
      }
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'EAGAIN') {
        setTimeout(() => this.#flush(), retryMs)
        return
      }
      // Any other error means that the terminal has hung up, and the session's exit tells of that.
    }
    this.#waiting.length = 0
  }
}
