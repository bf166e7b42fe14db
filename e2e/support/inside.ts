// Tries things from inside a real Claude Code, with its own shell tool and Wireroom's tools.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { cliFolder } from './agent-clis.ts'
import { AgentDriver } from './agent-driver.ts'
import type { LiveClient } from './live-client.ts'
import type { Move, ScriptedModel } from './scripted-model.ts'
import type { Wireroom } from './wireroom.ts'

/** For `needs`. */
export const insidePrograms = ['bwrap', 'nsenter', join(cliFolder, 'claude')]

/** Its own permission dialogs are off, so that only Wireroom is in its way. */
export const unhindered = { kind: 'agent', provider: 'claude', permissionMode: 'bypassPermissions' }

/** For `prepare`: the user has accepted that mode before. */
export function acceptUnhindered({ home }: Wireroom): void {
  writeFileSync(
    join(home, '.claude/settings.json'),
    JSON.stringify({ skipDangerousModePermissionPrompt: true }),
  )
}

let turns = 0

export class Inside extends AgentDriver {
  constructor(
    wireroom: Wireroom,
    live: LiveClient,
    id: string,
    private readonly model: ScriptedModel,
  ) {
    super(wireroom, live, id)
  }

  /** Has the model make one move, and answers with the result that the model gets. */
  async move(move: Move): Promise<string> {
    const cue = `Move ${turns++}.`
    const script = this.model.on(cue, move)
    await this.prompt(cue)
    await expect.poll(() => script.requests.length, { timeout: 80_000 }).toBe(2)
    await this.is('idle')
    return script.requests[1]?.results.at(-1) ?? ''
  }

  /** What the commands print, errors included, up to a closing word that keeps the CLI's own additions apart. */
  async run(...commands: string[]): Promise<string> {
    const result = await this.move({ shell: `{ ${commands.join('\n')}\n} 2>&1; echo THE-END` })
    expect(result).toContain('THE-END')
    return result.split('THE-END')[0]?.trim() ?? ''
  }

  /** Those of the commands that succeed. */
  async succeeding(...commands: string[]): Promise<string[]> {
    const said = await this.run(
      ...commands.map((command, index) => `(${command}) >/dev/null 2>&1 && echo ${index}`),
    )
    return said.split('\n').flatMap((index) => (index ? (commands[Number(index)] ?? index) : []))
  }
}
