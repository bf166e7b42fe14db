import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { answerInbox, sendInput } from '@wireroom/protocol'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { cliFolder } from '../support/agent-clis.ts'
import { AgentDriver } from '../support/agent-driver.ts'
import { type AgentRig, startWithAgents } from '../support/agent-rig.ts'
import { openLive } from '../support/live-client.ts'
import { needs } from '../support/needs.ts'
import type { Wireroom } from '../support/wireroom.ts'

let rig: AgentRig
let wireroom: Wireroom
beforeAll(async () => {
  rig = await startWithAgents()
  wireroom = rig.wireroom
})
afterAll(() => rig.dispose())

const history = (node: string) => wireroom.api(`GET W/nodes/${node}/attempts`)
const outcomes = async (node: string) => (await history(node)).attempts.map(({ outcome }) => outcome)
const configure = (node: string, config: object) => wireroom.batch({ op: 'configure', node, config })
const runNow = (node: string) => wireroom.api(`POST W/nodes/${node}/run-now`, {})
const inSeconds = (seconds: number) => new Date(Date.now() + seconds * 1000).toISOString()
const written = (path: string) => existsSync(join(wireroom.project, path))

async function ends(node: string, payload: string) {
  await configure(node, { payload })
  const { attempt } = await runNow(node)
  await expect
    .poll(async () => (await history(node)).attempts[0])
    .toMatchObject({ id: attempt.id, endedAt: expect.any(String) })
  return (await history(node)).attempts[0]
}

test('on the real clock, a one-time Schedule runs its command once, at its time, and pauses', async () => {
  const ids = await wireroom.build(
    { Once: { kind: 'schedule', payload: 'echo ran >> once.log' }, Shell: 'terminal' },
    'Once - Shell',
  )
  const at = inSeconds(5)
  await configure(ids.Once, { at, paused: false })
  await expect
    .poll(() => history(ids.Once))
    .toMatchObject({ attempts: [{ outcome: 'completed', exitCode: 0, at }] })
  expect((await history(ids.Once)).attempts[0].endedAt >= at).toBe(true)
  expect(readFileSync(join(wireroom.project, 'once.log'), 'utf8')).toBe('ran\n')
  expect((await wireroom.canvas()).nodes.find(({ id }) => id === ids.Once)?.config).toMatchObject({
    paused: true,
  })
})

test('each attempt on a Terminal ends as what was observed, and never types over a person', async () => {
  const ids = await wireroom.build({ Job: 'schedule', Shell: 'terminal' }, 'Job - Shell')
  const live = await openLive(wireroom)
  const type = (data: string) => live.peer.call(sendInput, { node: ids.Shell, data })

  expect(await ends(ids.Job, 'echo "it broke!"\n(exit 3)')).toMatchObject({
    outcome: 'failed',
    exitCode: 3,
    output: 'it broke!\n',
  })
  await expect.poll(live.openItems).toMatchObject([{ kind: 'schedule_failed', nodes: [ids.Job, ids.Shell] }])
  expect(await ends(ids.Job, 'echo "unclosed')).toMatchObject({
    outcome: 'failed',
    detail: expect.stringContaining('incomplete'),
  })

  await type('touch by-hand')
  await configure(ids.Job, { payload: 'test -e by-hand' })
  await runNow(ids.Job)
  await expect.poll(async () => (await history(ids.Job)).attempts[0].detail).toContain('in use')
  expect((await runNow(ids.Job)).attempt.outcome).toBe('coalesced')
  await type('\r')
  await expect.poll(() => outcomes(ids.Job)).toEqual(['coalesced', 'completed', 'failed', 'failed'])
  await expect.poll(live.openItems).toEqual([])

  await configure(ids.Job, { payload: 'touch sleeping; sleep 600' })
  await runNow(ids.Job)
  await expect.poll(() => written('sleeping')).toBe(true)
  await wireroom.api(`POST W/nodes/${ids.Shell}/stop`, {})
  await expect.poll(async () => (await outcomes(ids.Job))[0]).toBe('interrupted')
  expect(await ends(ids.Job, 'true')).toMatchObject({
    outcome: 'blocked',
    detail: expect.stringContaining('not running'),
  })
  expect(live.statuses.get(ids.Shell)?.session?.phase).toBe('stopped')

  await wireroom.batch({ op: 'configure', node: ids.Shell, config: { shell: 'sh' } })
  await wireroom.api(`POST W/nodes/${ids.Shell}/start`, {})
  expect(await ends(ids.Job, 'echo plain')).toMatchObject({ outcome: 'fired' })
  live.close()
})

test("an agent's Schedule does not get it past a Guardrail", async () => {
  const ids = await wireroom.build(
    { Builder: { kind: 'agent', allowEditing: true }, Shell: 'terminal' },
    'Builder - Shell',
  )
  const builder = await wireroom.actAs(ids.Builder)
  await wireroom.batch({ op: 'guard', agent: ids.Builder, node: ids.Shell, on: true })
  const { refs } = await builder.call('canvas_apply', {
    ops: [
      { op: 'create', ref: 'job', kind: 'schedule', label: 'Job', config: { payload: 'touch by-agent' } },
      { op: 'connect', a: '$job', b: ids.Shell },
    ],
  })
  await runNow(refs.job)
  await expect.poll(() => outcomes(refs.job)).toEqual(['blocked'])
  await expect
    .poll(async () => (await wireroom.activity())[0])
    .toMatchObject({ actor: { type: 'schedule', name: 'Job' }, refused: { code: 'guardrail' } })
  expect(written('by-agent')).toBe(false)

  await wireroom.batch({ op: 'guard', agent: ids.Builder, node: ids.Shell, on: false })
  await runNow(refs.job)
  await expect.poll(() => written('by-agent')).toBe(true)
})

test("a hold stops an agent's Schedule and not a person's, and an external agent collects the prompt", async () => {
  const ids = await wireroom.build(
    {
      Builder: { kind: 'agent', allowEditing: true },
      Held: { kind: 'agent', holdMessages: true },
      Job: { kind: 'schedule', payload: 'From a person' },
    },
    'Builder - Held',
    'Job - Held',
  )
  const [builder, held, live] = [
    await wireroom.actAs(ids.Builder),
    await wireroom.actAs(ids.Held),
    await openLive(wireroom),
  ]
  const collect = async () => (await held.call('messages_read')).messages.map(({ text }) => text)
  async function runAndAnswer(choice: string) {
    await runNow(ids.Job)
    await expect
      .poll(live.openItems)
      .toMatchObject([{ kind: 'held_message', detail: { text: 'From an agent' } }])
    await live.peer.call(answerInbox, { item: live.openItems()[0].id, choice })
    await expect.poll(live.openItems).toEqual([])
  }

  await runNow(ids.Job)
  await expect.poll(collect).toContain('From a person')
  await builder.call('canvas_apply', {
    ops: [{ op: 'configure', node: ids.Job, config: { payload: 'From an agent' } }],
  })
  await runAndAnswer('reject')
  await expect.poll(() => outcomes(ids.Job)).toEqual(['blocked', 'fired'])

  // An approved prompt is still checked again as it is collected.
  await runAndAnswer('approve')
  await wireroom.batch({ op: 'disconnect', a: ids.Builder, b: ids.Held })
  expect(await collect()).not.toContain('From an agent')
  await expect.poll(() => outcomes(ids.Job)).toEqual(['blocked', 'blocked', 'fired'])
  live.close()
})

test("a custom agent gets a person's prompt with no result to observe, and is never started for one", async () => {
  const script = 'touch listening; cat > heard.log'
  const ids = await wireroom.build(
    { Custom: { kind: 'agent', provider: 'custom', command: 'sh', args: ['-c', script] }, Job: 'schedule' },
    'Job - Custom',
  )
  await expect.poll(() => written('listening')).toBe(true)
  expect(await ends(ids.Job, 'Good morning')).toMatchObject({ outcome: 'fired' })
  await expect.poll(() => readFileSync(join(wireroom.project, 'heard.log'), 'utf8')).toContain('Good morning')
  await wireroom.api(`POST W/nodes/${ids.Custom}/stop`, {})
  expect(await ends(ids.Job, 'Anyone there?')).toMatchObject({ outcome: 'blocked' })
})

test.runIf(needs(join(cliFolder, 'claude')))(
  "an attempt on Claude Code ends as the agent's turn does",
  { timeout: 180_000 },
  async () => {
    const ids = await wireroom.build(
      { Builder: { kind: 'agent', provider: 'claude' }, Job: 'schedule' },
      'Job - Builder',
    )
    const live = await openLive(wireroom)
    await new AgentDriver(wireroom, live, ids.Builder).is('idle')
    rig.model.on('Daily review', { say: 'Nothing to report.' })
    expect(await ends(ids.Job, 'Daily review')).toMatchObject({
      outcome: 'completed',
      output: 'Nothing to report.',
    })
    rig.model.on('Break the API', { fail: 400 })
    expect(await ends(ids.Job, 'Break the API')).toMatchObject({ outcome: 'failed' })

    await configure(ids.Job, { freshConversation: true })
    const script = rig.model.on('Make a file', { shell: 'touch asked' }, { fail: 400 })
    const ending = ends(ids.Job, 'Make a file')
    await expect.poll(async () => (await history(ids.Job)).attempts[0].outcome).toBe('needs_attention')
    const asked = () =>
      live.openItems().find(({ kind, choices }) => kind === 'permission' && choices.length > 0)
    await expect.poll(asked).toBeDefined()
    await wireroom.api(`POST W/inbox/${asked()?.id}/answer`, { choice: 'allow' })
    expect(await ending).toMatchObject({ outcome: 'failed' })
    expect(script.requests[0].text).toContain('the Schedule "Job"')
    expect(script.requests[0].text).not.toContain('Daily review')
    await wireroom.batch({ op: 'delete', node: ids.Builder })
    live.close()
  },
)

test('a bad rule, a missing target and a viewer are each refused with the cause', async () => {
  const ids = await wireroom.build({ Alone: { kind: 'schedule', payload: 'true' } })
  const refusal = (status: number, cause: string) => ({
    status,
    body: { error: { message: expect.stringContaining(cause) } },
  })
  const set = (config: object) =>
    wireroom.request('POST W/batch', { ops: [{ op: 'configure', node: ids.Alone, config }] })
  expect(await set({ cron: '0 25 * * *' })).toMatchObject(refusal(422, 'hour'))
  expect(await set({ timeZone: 'Europe/Atlantis' })).toMatchObject(refusal(422, 'not a time zone'))
  expect(await wireroom.request(`POST W/nodes/${ids.Alone}/run-now`, {})).toMatchObject(
    refusal(422, 'no target'),
  )

  const viewer = await wireroom.invite('viewer', 'Guest')
  expect((await wireroom.request(`POST W/nodes/${ids.Alone}/run-now`, {}, viewer)).status).toBe(403)
  expect(await wireroom.api(`GET W/nodes/${ids.Alone}/attempts`, undefined, viewer)).toEqual({ attempts: [] })
})

test('after kill -9, an attempt that was running is interrupted and is not run again', async () => {
  const payload = 'echo ran >> long.log; sleep 600'
  const ids = await wireroom.build({ Long: { kind: 'schedule', payload }, Shell: 'terminal' }, 'Long - Shell')
  await runNow(ids.Long)
  await expect.poll(() => written('long.log')).toBe(true)
  await wireroom.crash()
  await wireroom.start()
  expect(await outcomes(ids.Long)).toEqual(['interrupted'])
  expect(await ends(ids.Long, 'cat long.log')).toMatchObject({ output: 'ran\n' })
})
