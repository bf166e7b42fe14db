import { type ChildProcess, fork } from 'node:child_process'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { nodePath } from '@wireroom/node/node-path'
import { type LaunchReport, launchVariable } from '@wireroom/protocol'
import { Failure, tell } from '../../platform/failure.ts'

const titles = { sync: 'sync server', runner: 'runner' }
const stopDeadlineMs = 10_000
const firstPauseMs = 100
/** Also how long a program must have run for its pause to start over. */
const longestPauseMs = 10_000

export interface ProgramOptions<Ready> {
  /** Asked at each start. */
  launch(): object
  env?: Record<string, string>
  logLevel?: string
  /** No restart follows this. A signal to the whole process group can end the child before `stop` does. */
  until: AbortSignal
  /** Called after each start, before any later message from the child. */
  onReady?(ready: Ready, child: ChildProcess): void
}

/** A child process that is started again whenever it dies. It ends by itself if this process is killed. */
export class Program<Ready> {
  readonly #stopping = new AbortController()
  #giveUp = (_reason: string) => {}
  /** Resolves, to the reason, if the program says that starting it again cannot help. */
  readonly gaveUp = new Promise<string>((resolve) => {
    this.#giveUp = resolve
  })
  #child: ChildProcess | undefined
  #exited: Promise<unknown> = Promise.resolve()

  constructor(
    private readonly name: keyof typeof titles,
    private readonly options: ProgramOptions<Ready>,
  ) {}

  get pid(): number | undefined {
    return this.#child?.pid
  }

  /** Rejects if the first start fails. */
  async start(): Promise<Ready> {
    const ready = await this.#spawn()
    void this.#supervise()
    return ready
  }

  async stop(): Promise<void> {
    this.#stopping.abort()
    this.#child?.kill('SIGTERM')
    const deadline = setTimeout(() => this.#child?.kill('SIGKILL'), stopDeadlineMs)
    await this.#exited
    clearTimeout(deadline)
  }

  async #supervise(): Promise<void> {
    const signal = AbortSignal.any([this.#stopping.signal, this.options.until])
    for (let pause = firstPauseMs; ; pause = Math.min(pause * 2, longestPauseMs)) {
      const since = Date.now()
      const cause = await this.#exited
      if (Date.now() - since > longestPauseMs) pause = firstPauseMs
      await sleep(pause, undefined, { signal }).catch(() => {})
      if (signal.aborted) return
      tell(`The ${titles[this.name]} ended (${cause}). Starting it again.`)
      await this.#spawn().catch(({ message }: Error) => signal.aborted || tell(message))
    }
  }

  #spawn(): Promise<Ready> {
    const { launch, env, logLevel, onReady } = this.options
    const main = fileURLToPath(new URL(`../../${this.name}/dist/main.js`, import.meta.url))
    const child = fork(main, [], {
      env: {
        ...process.env,
        ...env,
        [launchVariable]: JSON.stringify(launch()),
        ...(logLevel && { WIREROOM_LOG_LEVEL: logLevel }),
      },
      execPath: nodePath,
      serialization: 'advanced',
      stdio: ['ignore', 2, 2, 'ipc'],
    })
    this.#child = child
    child.on('message', (report: LaunchReport) => {
      if (!('failed' in report && report.final)) return
      this.#stopping.abort()
      this.#giveUp(report.failed)
    })
    this.#exited = new Promise((resolve) => {
      child.once('exit', (code, signal) => resolve(signal ?? `exit code ${code}`))
      child.on('error', ({ message }) => child.pid === undefined && resolve(message))
    })
    return new Promise((resolve, reject) => {
      child.once('message', (report: LaunchReport<Ready>) => {
        if ('failed' in report) return reject(new Failure(report.failed))
        onReady?.(report.ready, child)
        resolve(report.ready)
      })
      // Unlike `exit`, this comes after the last message.
      child.once('close', () => reject(new Failure(`The ${titles[this.name]} ended before it was ready.`)))
    })
  }
}
