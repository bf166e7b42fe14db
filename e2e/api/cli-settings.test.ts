// The CLIs under settings that people really have.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { cliFolder } from '../support/agent-clis.ts'
import { AgentDriver } from '../support/agent-driver.ts'
import { type AgentRig, startWithAgents } from '../support/agent-rig.ts'
import { type LiveClient, openLive } from '../support/live-client.ts'
import { needs } from '../support/needs.ts'

let rig: AgentRig
let live: LiveClient

beforeAll(async () => {
  rig = await startWithAgents({
    prepare({ home }) {
      const edit = (path: string, change: (text: string) => string) =>
        writeFileSync(join(home, path), change(readFileSync(join(home, path), 'utf8')))
      edit('.gemini/settings.json', (text) =>
        JSON.stringify({ ...JSON.parse(text), mcp: { allowed: ['other'] } }),
      )
      edit('.codex/config.toml', (text) => text.replace('check_for_update_on_startup = false', ''))
      const newer = { latest_version: '99.0.0', last_checked_at: new Date().toISOString() }
      writeFileSync(join(home, '.codex/version.json'), JSON.stringify(newer))
    },
  })
  live = await openLive(rig.wireroom)
})
afterAll(() => {
  live.close()
  return rig.dispose()
})

for (const [situation, config] of Object.entries({
  'Claude Code in plan mode': { provider: 'claude', permissionMode: 'plan' },
  'Gemini CLI in plan mode, with a list of allowed MCP servers,': {
    provider: 'gemini',
    permissionMode: 'plan',
  },
  // Only with no sandbox does it see the user's own `version.json`.
  'Codex, which knows of a newer release,': { provider: 'codex', sandbox: false },
})) {
  test.runIf(needs(join(cliFolder, config.provider)))(`${situation} reads a note unasked`, async () => {
    const { wireroom, model } = rig
    const ids = await wireroom.build(
      { Agent: { kind: 'agent', ...config }, Plan: { kind: 'note', text: 'North wall' } },
      'Agent - Plan',
    )
    const cue = `Read it, ${config.provider}`
    const script = model.on(cue, { call: 'note_read', input: { node: ids.Plan } })
    await new AgentDriver(wireroom, live, ids.Agent).turn(cue)
    expect(script.requests[1]?.results.at(-1)).toContain('North wall')
    await wireroom.batch({ op: 'delete', node: ids.Agent })
  })
}
