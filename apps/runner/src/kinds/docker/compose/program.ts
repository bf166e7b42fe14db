import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { isRefusal, type Refusal, refuse } from '@wireroom/rules'
import { parse } from 'yaml'
import { type Environment, trustedEnvironment } from '../../../platform/system/environment.ts'
import { type Ending, type RunOptions, runProgram } from '../../../platform/system/program.ts'
import type { Engine } from '../engine.ts'

/**
 * A Compose file can read every variable that Compose has, so it gets only what finds programs, plug-ins and credential
 * helpers. A context or a builder of the user's could also lead to another engine than the Node's.
 */
const passedOn =
  /^(PATH|HOME|USER|LOGNAME|LANG|LC_ALL|TMPDIR|XDG_(CONFIG_HOME|RUNTIME_DIR)|DBUS_SESSION_BUS_ADDRESS|DOCKER_(CONFIG|BUILDKIT|DEFAULT_PLATFORM)|COMPOSE_(PROJECT_NAME|PROFILES|HTTP_TIMEOUT|PARALLEL_LIMIT))$/

export interface ComposeOptions
  extends Partial<Pick<RunOptions, 'input' | 'onErrors' | 'mergeOutput' | 'seconds'>> {
  /** Read in place of the project's `.env`. */
  dotEnv?: string
  variables?: Environment
}

export interface Place {
  /** What the file's paths are relative to. */
  folder: string
  /** A private, empty folder. */
  scratch: string
  /** Without it, Compose names the project. */
  name?: string
}

/** The machine's Compose, aimed at one engine and one project. */
export class ComposeProgram {
  private constructor(
    private readonly options: Pick<RunOptions, 'cwd' | 'env' | 'signal'>,
    private readonly hasPlugin: boolean,
    private readonly place: Place,
  ) {}

  static async find({ socket, abortSignal }: Engine, place: Place): Promise<ComposeProgram> {
    const inherited = Object.entries(await trustedEnvironment()).filter(([name]) => passedOn.test(name))
    const env = { ...Object.fromEntries(inherited), DOCKER_HOST: `unix://${socket}`, PWD: place.folder }
    const options = { cwd: place.folder, env, signal: abortSignal }
    const { code } = await runProgram('docker', ['compose', 'version'], { ...options, seconds: 60 })
    return new ComposeProgram(options, code === 0, place)
  }

  async run(
    args: string[],
    { dotEnv = '', variables, ...options }: ComposeOptions,
  ): Promise<Ending | Refusal> {
    const { folder, scratch, name } = this.place
    const envFile = join(scratch, 'env')
    await writeFile(envFile, dotEnv)
    const words = [
      ...(this.hasPlugin ? ['compose'] : []),
      `--project-directory=${folder}`,
      `--env-file=${envFile}`,
      ...(name ? [`--project-name=${name}`] : []),
      ...args,
    ]
    const ending = await runProgram(this.hasPlugin ? 'docker' : 'docker-compose', words, {
      seconds: 120,
      maxBytes: 4 * 1024 * 1024,
      ...this.options,
      ...options,
      env: { ...this.options.env, ...variables },
    })
    return ending.how === 'absent'
      ? refuse('unavailable', "Compose is not on the runner's machine. Install Docker Compose there.")
      : ending
  }

  /** The project as one file, with its variables, paths, includes and env files worked out. It starts nothing. */
  async config(flags: string[], options: ComposeOptions): Promise<string | Refusal> {
    const ending = await this.run([...flags, 'config'], options)
    if (isRefusal(ending)) return ending
    if (ending.how === 'exited' && ending.code === 0) return ending.output
    return refuse('invalid', `Compose could not read the project. ${ending.errors.trim().slice(-2000)}`)
  }

  /** Has Compose itself fill in variables, since its versions differ in how. */
  async interpolate(texts: string[], dotEnv: string): Promise<string[] | Refusal> {
    if (texts.length === 0) return []
    const input = JSON.stringify({ services: { probe: { image: 'probe', command: texts } } })
    const printed = await this.config(['--file=-'], { input, dotEnv })
    if (isRefusal(printed)) return printed
    const filled: string[] = parse(printed, { schema: 'failsafe' }).services.probe.command
    return filled.map((text) => text.split('$$').join('$'))
  }
}
