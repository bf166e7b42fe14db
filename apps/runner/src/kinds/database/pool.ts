import { isRefusal, type Refusal, refuse } from '@wireroom/rules'
import pLimit from 'p-limit'
import type { Connection, Engine, Outcome, Statement } from './engines/engine.ts'

export interface Bounds {
  seconds: number
  signal?: AbortSignal
  /** Asked after every wait, just before a write. */
  recheck?(): Promise<Refusal | undefined>
}

export const atOnce = 8
const idleMs = 20_000

/** Connections to one database. Those that read are kept for a short while, and a write to a server gets its own. */
export class Pool {
  #idle: { connection: Connection; isFit: Promise<boolean>; timer: NodeJS.Timeout }[] = []
  readonly #running = new Set<(refusal: Refusal) => void>()
  readonly #inTurn = pLimit(atOnce)
  #closed = false

  constructor(
    private readonly engine: Engine,
    private readonly target: string,
  ) {}

  /** The time limit includes any wait for a turn. */
  async run(statement: Statement, { seconds, signal, recheck }: Bounds): Promise<Outcome> {
    const aborter = new AbortController()
    const stopped = new Promise<Refusal>((resolve) => {
      aborter.signal.addEventListener('abort', () => resolve(aborter.signal.reason))
    })
    const stop = (refusal: Refusal) => aborter.abort(refusal)
    const unsure = statement.writes ? ' Check what it changed before running it again.' : ''
    const cancel = () =>
      stop(isRefusal(signal?.reason) ? signal.reason : refuse('busy', `It was cancelled.${unsure}`))
    const timer = setTimeout(
      () => stop(refuse('too_large', `It was stopped at its time limit of ${seconds} s.${unsure}`)),
      seconds * 1000,
    )
    signal?.addEventListener('abort', cancel)
    if (signal?.aborted || this.#closed) cancel()
    this.#running.add(stop)
    try {
      return await Promise.race([
        stopped,
        this.#inTurn(() => this.#run(statement, aborter.signal, stopped, recheck)),
      ])
    } finally {
      clearTimeout(timer)
      signal?.removeEventListener('abort', cancel)
      this.#running.delete(stop)
    }
  }

  close(): void {
    this.#closed = true
    for (const stop of this.#running)
      stop(refuse('unavailable', 'The Database was changed or closed while this ran.'))
    this.#dropIdle()
  }

  async #run(
    statement: Statement,
    signal: AbortSignal,
    stopped: Promise<Refusal>,
    recheck: Bounds['recheck'],
  ): Promise<Outcome> {
    if (signal.aborted) return stopped
    const { writes } = statement
    const isOwn = writes && !this.engine.stateless
    const connection =
      (isOwn ? undefined : await this.#reuse()) ?? (await this.engine.connect(this.target, writes))
    if (isRefusal(connection)) return connection
    const withdrawn = writes ? await recheck?.() : undefined
    const outcome =
      withdrawn ?? (await (signal.aborted ? stopped : Promise.race([stopped, connection.run(statement)])))
    if (isOwn || signal.aborted) connection.close()
    else this.#keep(connection)
    // A connection may remember things about the database, such as which functions it has.
    if (isOwn) this.#dropIdle()
    return outcome
  }

  async #reuse(): Promise<Connection | undefined> {
    for (let idle = this.#idle.pop(); idle; idle = this.#idle.pop()) {
      clearTimeout(idle.timer)
      if ((await idle.isFit) && idle.connection.isOpen) return idle.connection
    }
    return undefined
  }

  #keep(connection: Connection): void {
    const drop = () => {
      this.#idle = this.#idle.filter((idle) => idle.connection !== connection)
      connection.close()
    }
    this.#idle.push({ connection, isFit: connection.reset(), timer: setTimeout(drop, idleMs).unref() })
  }

  #dropIdle(): void {
    for (const { connection, timer } of this.#idle.splice(0)) {
      clearTimeout(timer)
      connection.close()
    }
  }
}
