import { type Refusal, refuse } from '@wireroom/rules'
import { quote } from '../providers/launching.ts'
import type { Environment } from '../sessions/environment.ts'
import { runProgram } from '../sessions/program.ts'
import type { Command } from '../sessions/session.ts'
import { type Access, Mounts } from './mounts.ts'
import type { Seals } from './seals.ts'

/** What one program needs beyond what every sandbox has. Paths are as `Mounts.add` takes them. */
export interface Footprint extends Partial<Record<Access, string[]>> {
  /** Writable files or folders that appear at another path: from the path inside to the real one. */
  moved?: Record<string, string>
  /** Matches the runner's variables that it needs beyond those of the toolchains. */
  variables?: RegExp[]
  /** The URLs that the user configured it to use, which it may dial wherever they are. */
  endpoints?: string[]
  /** Names in its environment that an agent may have chosen. Outside, `LD_PRELOAD` would run the agent's code. */
  chosenVariables?: string[]
}

const isolation = [
  '--unshare-user',
  '--unshare-pid',
  '--unshare-ipc',
  '--cap-drop',
  'ALL',
  '--die-with-parent',
]
/** bubblewrap would die of these and kill the program, which is to handle them itself. */
const signals = ['HUP', 'INT', 'QUIT', 'TERM']
const trialSeconds = 20

/** The bubblewrap sandbox of one Node, as the Canvas and the disk were when it was planned. */
export class Sandbox {
  constructor(
    private readonly bubblewrap: string,
    private readonly mounts: Mounts,
    readonly seals: Seals,
  ) {}

  /** The command that runs this one inside. */
  wrap({ program, args, cwd, env }: Command, footprint: Footprint = {}): Command {
    const mounts = new Mounts(this.mounts)
    for (const access of ['empty', 'read', 'copy', 'write'] as const) {
      mounts.add(access, ...(footprint[access] ?? []))
    }
    for (const [place, real] of Object.entries(footprint.moved ?? {})) mounts.move(real, place)
    const { args: options, copies } = mounts.options()
    const inputs = copies.map((path, index) => `${index + 3}<${quote(path)}`)
    const outer: Environment = {}
    for (const [name, value] of Object.entries(env)) {
      if (footprint.chosenVariables?.includes(name)) options.push('--setenv', name, value)
      else outer[name] = value
    }
    return {
      program: '/bin/sh',
      args: [
        ...['-c', `trap '' ${signals.join(' ')}; exec "$@" ${inputs.join(' ')}`, 'sh'],
        ...[this.bubblewrap, ...isolation, ...options, '--chdir', cwd, '--'],
        ...['/usr/bin/env', `--default-signal=${signals}`, program, ...args],
      ],
      cwd,
      env: outer,
    }
  }

  /** Sets it up once around a program that does nothing, so that a failure is told from the real program's. */
  async tryOut(env: Environment): Promise<Refusal | undefined> {
    const trial = this.wrap({ program: '/bin/sh', args: ['-c', ':'], cwd: '/', env })
    const { code, errors } = await runProgram(trial.program, trial.args, { ...trial, seconds: trialSeconds })
    if (code === 0) return undefined
    const remedy = /namespace|uid map|Operation not permitted/.test(errors)
      ? 'Allow bubblewrap to make user namespaces, as "The sandbox" in the manual describes'
      : 'Mend that'
    const said = errors.trim().replace(/\.$/, '') || 'bubblewrap did not finish'
    return refuse(
      'unavailable',
      `The sandbox could not be set up: ${said}. ${remedy}, or turn the sandbox off.`,
    )
  }
}
