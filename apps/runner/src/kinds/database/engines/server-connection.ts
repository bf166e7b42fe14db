import type { Socket } from 'node:net'
import type { Refusal } from '@wireroom/rules'
import { type Connection, connectionLost, type Outcome, rowTooLarge, type Statement } from './engine.ts'

const longestRowBytes = 16 * 1024 * 1024
const fullChunkBytes = 8192

/** What connections to servers share: how a statement ends early, and that no server can flood the runner. */
export abstract class ServerConnection implements Connection {
  isOpen = true
  #running: { writes: boolean; end(outcome: Outcome): void } | undefined
  #rowBytes = 0

  constructor(protected readonly socket: Socket) {
    socket.on('close', this.lose).on('data', ({ length }: Buffer) => {
      this.#rowBytes += length
      if (this.#rowBytes > longestRowBytes) this.abandon(rowTooLarge)
      if (length < fullChunkBytes || !this.isOpen) return
      // One chunk for each turn of the event loop.
      socket.pause()
      setImmediate(() => this.isOpen && socket.resume())
    })
  }

  abstract reset(): Promise<boolean>
  protected abstract read(statement: Statement): Promise<Outcome>
  protected abstract write(statement: Statement): Promise<Outcome>
  protected abstract explain(error: unknown, writes: boolean): Refusal
  protected abstract sayGoodbye(): void
  /** Stops the running statement from outside. A server notices a lost client only when it has something to send. */
  protected abstract interrupt(): Promise<void>

  run(statement: Statement): Promise<Outcome> {
    const { writes } = statement
    this.onRow()
    return new Promise<Outcome>((end) => {
      this.#running = { writes, end }
      const running = writes ? this.write(statement) : this.read(statement)
      running.then(end, (error) => end(this.explain(error, writes)))
    }).finally(() => {
      this.#running = undefined
    })
  }

  close(): void {
    if (!this.isOpen) return
    this.isOpen = false
    if (this.#running) {
      // A pooler passes an interruption on only for a client that is still connected.
      this.socket.pause()
      void this.interrupt().finally(() => this.socket.destroy())
    } else {
      this.socket.resume()
      this.sayGoodbye()
    }
  }

  protected onRow(): void {
    this.#rowBytes = 0
  }

  protected abandon(outcome: Outcome): void {
    this.#running?.end(outcome)
    this.close()
  }

  /** Interrupts nothing, since a server that has restarted gives this session's id to somebody else. */
  protected readonly lose = (): void => {
    this.isOpen = false
    this.#running?.end(connectionLost(this.#running.writes))
    this.socket.destroy()
  }
}
