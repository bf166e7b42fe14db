// Wireroom as a team hosts it: `wireroom sync` alone, and runners that dial it.
import { join } from 'node:path'
import { Running } from './command.ts'
import { Wireroom } from './wireroom.ts'

/** A `Wireroom` whose command is `wireroom sync`. Its project folder waits for `startRunner`. */
export class SyncServer extends Wireroom {
  readonly #runners: Running[] = []
  #runnerToken: string | undefined

  /** `flags` are such as `['--database', url]`. */
  constructor(
    readonly flags: string[] = [],
    env?: Record<string, string>,
  ) {
    super(env)
  }

  /** `wireroom runner` on the project folder. Each has the same token and data, unless it is given others. */
  async startRunner(options: { sync?: string; token?: string; data?: string } = {}): Promise<Running> {
    const { sync = this.url, token = await this.runnerToken(), data = join(this.root, 'runner') } = options
    const env = { ...this.env, WIREROOM_RUNNER_TOKEN: token }
    const runner = new Running({ cli: this.cli, env }, [
      'runner',
      this.project,
      '--sync',
      sync,
      '--data',
      data,
    ])
    this.#runners.push(runner)
    await runner.ready
    return runner
  }

  async runnerToken(): Promise<string> {
    this.#runnerToken ??= (await this.api('POST W/runners', { name: 'Workstation' })).token as string
    return this.#runnerToken
  }

  override async dispose(): Promise<void> {
    await Promise.all(this.#runners.map((runner) => runner.stop()))
    await super.dispose()
  }

  override async crash(): Promise<void> {
    await this.running?.crash('sync')
  }

  protected override command(): string[] {
    return ['sync', ...this.flags]
  }
}

export async function startSync(flags?: string[], env?: Record<string, string>): Promise<SyncServer> {
  const server = new SyncServer(flags, env)
  await server.start()
  return server
}
