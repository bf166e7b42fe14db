// What every page is told of agents' actions, and what only editors may do about them.
import { History } from '@wireroom/graph'
import {
  type AgentAction,
  answerInbox,
  pauseAgents,
  resumeAgents,
  revertBatch,
  watchAgentActions,
} from '@wireroom/protocol'
import { openGraph, planBatch } from '@wireroom/rules'
import { afterAll, expect, onTestFinished, test } from 'vitest'
import { openDocument } from '../support/document-client.ts'
import { openLive } from '../support/live-client.ts'
import { startWireroom } from '../support/wireroom.ts'

const wireroom = await startWireroom()
afterAll(() => wireroom.dispose())
const { Builder, Plan, Secret } = await wireroom.build(
  { Builder: 'agent', Plan: 'note', Secret: 'note' },
  'Builder - Plan',
)
const agent = await wireroom.actAs(Builder)
const viewer = await openLive(wireroom, await wireroom.invite('viewer', 'Watcher'))

function followActions(): AgentAction[][] {
  const items = []
  void viewer.peer.watch(watchAgentActions, {}, (agentActions) => void items.push(agentActions))
  return items
}

test('a burst of calls is told in brief, with its refusal, and a latecomer gets the last', async () => {
  const items = followActions()
  await expect.poll(() => items).toEqual([[]])
  const read = (node) => agent.call('note_read', { node })
  await Promise.all([Secret, ...Array(50).fill(Plan)].map(read))
  await agent.call('note_write', { node: Plan, text: 'Long. '.repeat(1000) })
  await expect.poll(() => items.flat().at(-1).summary).not.toContain('read')

  expect(items.flat()).toContainEqual(
    expect.objectContaining({ agent: Builder, node: Secret, refused: true }),
  )
  for (const agentActions of items) expect(agentActions.length).toBeLessThanOrEqual(2)
  expect(JSON.stringify(items)).not.toContain('Long.')
  const late = followActions()
  await expect.poll(() => late).toEqual([[items.flat().at(-1)]])
})

test("an action's summary keeps no password", async () => {
  const items = followActions()
  const asking = agent.call('ask_human', { question: 'Use postgres://app:hunter2@db/app?' })
  await expect.poll(() => items.flat().at(-1)?.summary).toBe('asked: Use postgres://app:…@db/app?')
  const owner = await openLive(wireroom)
  await expect.poll(owner.openItems).toHaveLength(1)
  await owner.peer.call(answerInbox, { item: owner.openItems()[0].id, text: 'No' })
  await asking
  await expect.poll(viewer.openItems).toHaveLength(0)
})

test('two answers at once have one effect', async () => {
  const people = [
    await openLive(wireroom),
    await openLive(wireroom, await wireroom.invite('editor', 'Guest')),
  ]
  const asking = agent.call('ask_human', { question: 'Which port?' })
  await expect.poll(viewer.openItems).toHaveLength(1)
  const [{ id: item }] = viewer.openItems()
  const refusals = await Promise.all(
    people.map(({ peer }, n) => peer.call(answerInbox, { item, text: `${n}` })),
  )
  expect(refusals.filter(Boolean)).toMatchObject([{ code: 'conflict' }])
  expect(await asking).toMatchObject({ answer: `${refusals.findIndex((refusal) => !refusal)}` })
  const logged = async () =>
    (await wireroom.activity()).filter(({ summary }) => summary.endsWith('to: Which port?'))
  await expect.poll(logged).toHaveLength(1)
  await expect.poll(viewer.openItems).toHaveLength(0)
})

test('a viewer sees the inbox, and can neither answer, pause, resume nor revert', async () => {
  agent.call('ask_human', { question: 'Ship it?' }).catch(() => {})
  await expect.poll(viewer.openItems).toMatchObject([{ title: 'Ship it?' }])
  const answers = await Promise.all([
    viewer.peer.call(answerInbox, { item: viewer.openItems()[0].id, text: 'Yes' }),
    viewer.peer.call(pauseAgents, {}),
    viewer.peer.call(resumeAgents, {}),
    viewer.peer.call(revertBatch, { batch: 'any' }),
  ])
  expect(answers.map(({ code }) => code)).toEqual(Array(4).fill('forbidden'))
  expect(viewer.openItems()).toHaveLength(1)
})

/** An editor who writes the document as the page does. */
async function openEditor(name: string) {
  const { url, workspace } = wireroom
  const { doc, saved, close } = await openDocument({
    url,
    workspace,
    token: await wireroom.invite('editor', name),
  })
  onTestFinished(close)
  const graph = openGraph(doc)
  const history = new History(graph)
  const me = { type: 'person', id: name, name, role: 'editor' } as const
  return { graph, history, saved, edit: (op: object) => history.apply(planBatch(graph, me, [op]).changes) }
}

test('a cut beats a grant made at the same time, and no undo brings back what a colleague took', async () => {
  wireroom.writeFile('code.txt', 'text')
  const { Coder: a, Code: b } = await wireroom.build(
    { Coder: 'agent', Code: { kind: 'code', path: 'code.txt' } },
    'Coder - Code',
  )
  const coder = await wireroom.actAs(a)
  const [ada, ben] = await Promise.all([openEditor('Ada'), openEditor('Ben')])
  const grant = (...connectors: string[]) => ({ op: 'grant', agent: a, node: b, connectors })
  async function outcome() {
    // The second round brings each the other's edits.
    for (const editor of [ada, ben, ada]) await editor.saved()
    expect(ada.graph.connection(a, b)).toEqual(ben.graph.connection(a, b))
    return (await coder.operate(b, 'code_read')).error?.code ?? 'allowed'
  }

  ada.edit(grant('code-full-access'))
  expect(await outcome()).toBe('allowed')
  ben.edit(grant())
  expect(await outcome()).toBe('no_connector')
  expect(ada.history.undo()).toBe('overtaken')
  expect(await outcome()).toBe('no_connector')

  // Within one tick, neither has seen the other's edit.
  ada.edit(grant('code-full-access'))
  ben.edit({ op: 'disconnect', a, b })
  expect(await outcome()).toBe('unreachable')
  for (const step of ['undo', 'redo'] as const) {
    ada.history[step]()
    expect(await outcome()).toBe('unreachable')
  }

  ada.edit({ op: 'connect', a, b })
  ada.edit(grant('code-read'))
  expect(await outcome()).toBe('allowed')
  for (const editor of [ada, ben]) editor.edit({ op: 'disconnect', a, b })
  expect(await outcome()).toBe('unreachable')
  ada.history.undo()
  expect(await outcome()).toBe('unreachable')
})
