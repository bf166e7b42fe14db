// One run of the built `wireroom` command.
import { type ChildProcessWithoutNullStreams, execFile, execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import type { Json } from './agent-client.ts'

/** Where and as whom a command runs. A `Wireroom` is one. */
export interface Place {
  cli: string
  env: Record<string, string>
  project: string
  /** A command that ends by running the rest of its arguments in its own place. */
  launcher?: string[]
}

/** Runs a command to its end, in the project folder. */
export function run(
  { cli, env, project }: Place,
  ...args: string[]
): Promise<{ code: unknown; stdout: string; stderr: string }> {
  return new Promise<{ code: unknown; stdout: string; stderr: string }>((resolve) => {
    execFile(process.execPath, [cli, ...args], { env, cwd: project }, (error, stdout, stderr) =>
      resolve({ code: error ? error.code : 0, stdout, stderr }),
    )
  })
}

/** A command that keeps running, and prints a line of JSON when it is ready. */
export class Running {
  readonly process: ChildProcessWithoutNullStreams
  readonly ready: Promise<Json>
  /** Resolves to the exit code. */
  readonly exited: Promise<number | null>
  /** Standard error so far. */
  log = ''

  constructor({ cli, env, launcher = [] }: Omit<Place, 'project'>, args: string[]) {
    const [program = '', ...rest] = [...launcher, process.execPath, cli, ...args, '--json']
    this.process = spawn(program, rest, { env })
    this.exited = once(this.process, 'exit').then(([code]) => code)
    this.process.stderr.on('data', (chunk) => {
      this.log += chunk
    })
    this.ready = new Promise((resolve, reject) => {
      createInterface(this.process.stdout).once('line', (line) => resolve(JSON.parse(line)))
      this.process.once('close', () => reject(new Error(`wireroom ${args[0]} did not start:\n${this.log}`)))
    })
  }

  /** The id of one of the programs that it started. */
  pidOf(program: 'sync' | 'runner'): number {
    const rows = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,args='], { encoding: 'utf8' }).split('\n')
    for (const row of rows) {
      const [pid, parent] = row.trim().split(/\s+/).map(Number)
      if (pid && parent === this.process.pid && row.includes(`${program}/dist/main.js`)) return pid
    }
    throw new Error(`The ${program} process is not running.`)
  }

  async stop(): Promise<void> {
    this.process.kill('SIGTERM')
    await this.exited
  }

  /** `kill -9` of the command and these programs of its, at once. */
  async crash(...programs: ('sync' | 'runner')[]): Promise<void> {
    const pids = programs.map((program) => this.pidOf(program))
    this.process.kill('SIGKILL')
    for (const pid of pids) process.kill(pid, 'SIGKILL')
    await this.exited
  }
}
