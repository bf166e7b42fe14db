// What does Wireroom add to a prompt, and does that grow with the reach? The peer is a small reach.
import assert from 'node:assert/strict'
import { execFile } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { promisify } from 'node:util'
import { repository, startWireroom } from '../../e2e/support/wireroom.ts'
import { alternate, budgetRow, type Row, timeRow } from '../support/measure.ts'

const hookProgram = join(repository, 'apps/runner/dist/hook.js')
const payload = JSON.stringify({ hook_event_name: 'UserPromptSubmit', prompt: 'Go on' })

/** A custom agent with notes around it. The benchmark runs its prompt hook, as a CLI would. */
async function agentReaching(size: number) {
  const wireroom = await startWireroom()
  const command = 'echo "$WIREROOM_HOOK_URL $WIREROOM_MCP_TOKEN" > part; mv part endpoint; cat'
  const { Bench } = await wireroom.build({ Bench: { kind: 'agent', provider: 'custom', command } })
  for (let made = 0; made < size; ) {
    const ops: object[] = []
    for (; ops.length < 800 && made < size; made++) {
      const box = { x: (made % 40) * 400, y: 900 + Math.floor(made / 40) * 400 }
      const config = { text: `Step ${made} of the plan is to make the tests pass.` }
      ops.push({ op: 'create', ref: `${made}`, kind: 'note', label: `Note ${made}`, config, box })
      ops.push({ op: 'connect', a: Bench, b: `$${made}` })
    }
    await wireroom.batch(...ops)
  }
  const file = join(wireroom.project, 'endpoint')
  while (!existsSync(file)) await sleep(50)
  const [WIREROOM_HOOK_URL, WIREROOM_MCP_TOKEN] = readFileSync(file, 'utf8').trim().split(' ')

  async function prompt(): Promise<string> {
    const env = { WIREROOM_HOOK_URL, WIREROOM_MCP_TOKEN }
    const running = promisify(execFile)(process.execPath, [hookProgram], { env })
    running.child.stdin?.end(payload)
    const context: string = JSON.parse((await running).stdout).hookSpecificOutput.additionalContext
    assert.match(context, /of the plan/)
    return context
  }

  /** The runner's share, which starting the hook's process would hide. */
  async function answer(): Promise<void> {
    const headers = { authorization: `Bearer ${WIREROOM_MCP_TOKEN}` }
    const response = await fetch(WIREROOM_HOOK_URL ?? '', { method: 'POST', headers, body: payload })
    assert.match(await response.text(), /of the plan/)
  }
  return { wireroom, prompt, answer }
}

export async function promptContext(): Promise<Row[]> {
  // A hundred Nodes already fill the context, so from there on the work should stay the same.
  const [large, full, small] = [await agentReaching(1000), await agentReaching(100), await agentReaching(10)]
  try {
    const times = await alternate(50, large.prompt, small.prompt)
    const answers = await alternate(300, large.answer, full.answer)
    return [
      timeRow("A prompt's hook, at 1,000 Nodes in reach against 10", times, 1.5),
      timeRow("The runner's share of it, at 1,000 Nodes against 100", answers, 1.5),
      budgetRow('Added to a prompt, at 10 Nodes', (await small.prompt()).length, 8000, 'characters'),
      budgetRow('Added to a prompt, at 1,000 Nodes', (await large.prompt()).length, 8000, 'characters'),
    ]
  } finally {
    await Promise.all([large, full, small].map(({ wireroom }) => wireroom.dispose()))
  }
}
