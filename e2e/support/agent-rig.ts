// Wireroom with the real agent CLIs on its PATH, and the scripted model behind them.
import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { type CliUser, setUpClis } from './agent-clis.ts'
import { ScriptedModel } from './scripted-model.ts'
import { type StartOptions, startWireroom, type Wireroom } from './wireroom.ts'

export interface AgentRig {
  wireroom: Wireroom
  model: ScriptedModel
  user: CliUser
  dispose(): Promise<void>
}

export interface RigOptions extends StartOptions {
  /** Changes to the user, who by default has trusted the project folder. */
  user?(wireroom: Wireroom): Partial<CliUser>
}

export async function startWithAgents(options: RigOptions = {}): Promise<AgentRig> {
  const model = await ScriptedModel.start()
  const userOf = (wireroom: Wireroom): CliUser => ({
    home: wireroom.home,
    model: model.url,
    trusted: [wireroom.project],
    ...options.user?.(wireroom),
  })
  const wireroom = await startWireroom({
    ...options,
    prepare(starting) {
      // Codex does without its helper programs when its home is inside the temporary folder.
      const TMPDIR = join(starting.root, 'tmp')
      mkdirSync(TMPDIR)
      Object.assign(starting.env, setUpClis(userOf(starting)), { TMPDIR }, options.env)
      return options.prepare?.(starting)
    },
  })
  const dispose = () => wireroom.dispose().then(() => model.stop())
  return { wireroom, model, user: userOf(wireroom), dispose }
}

/** For `prepare`: leaves the system's programs on the PATH, except any agent CLI that this machine has. */
export function hideClis({ root, home, env }: Wireroom): void {
  env.PATH = join(root, 'bin')
  mkdirSync(env.PATH)
  writeFileSync(join(home, '.bash_profile'), `PATH=${env.PATH}`)
  const seen = new Set(['claude', 'codex', 'gemini', 'opencode'])
  for (const folder of ['/usr/bin', '/bin']) {
    for (const name of readdirSync(folder).filter((each) => !seen.has(each))) {
      seen.add(name)
      symlinkSync(join(folder, name), join(env.PATH, name))
    }
  }
}
