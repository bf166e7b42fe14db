// Messages between agents. Most of the agents here are external, so that a test can play each part.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { answerInbox, sendInput } from '@wireroom/protocol'
import { afterAll, describe, expect, test, vi } from 'vitest'
import { AgentClient } from '../support/agent-client.ts'
import { hookedAgent } from '../support/hooked-agent.ts'
import { openLive } from '../support/live-client.ts'
import { startWireroom } from '../support/wireroom.ts'

const wireroom = await startWireroom()
let live = await openLive(wireroom)
afterAll(() => wireroom.dispose())

const code = (result) => result.error?.code
const texts = async (agent) => (await agent.call('messages_read')).messages.map(({ text }) => text)
const stored = async (id) => (await wireroom.api('GET W/messages')).messages.find((each) => each.id === id)
const grant = (agent, node, connectors, askFirst?) =>
  wireroom.batch({ op: 'grant', agent, node, connectors, askFirst })

/** Three agents, all wired to each other. */
async function trio(settings = {}) {
  const ids = await wireroom.build(
    { A: 'agent', B: { kind: 'agent', ...settings }, C: 'agent' },
    'A - B',
    'B - C',
    'A - C',
  )
  return {
    ids,
    a: await wireroom.actAs(ids.A),
    b: await wireroom.actAs(ids.B),
    c: await wireroom.actAs(ids.C),
  }
}

/** Not `expect.poll`, which fails in concurrent tests as soon as the first of them has ended. */
const until = (find) => vi.waitUntil(find, 30_000)

const itemFor = (node) => until(() => live.openItems().find(({ nodes }) => nodes.includes(node)))

async function nextMessage(agent) {
  const messages = []
  await until(async () => messages.push(...(await agent.call('messages_read')).messages))
  expect(messages).toHaveLength(1)
  return messages[0]
}

/** Starts a call, and answers with a way to cancel it that resolves once the runner has heard. */
function cancellable(agent, name, args) {
  const aborter = new AbortController()
  agent.mcp.callTool({ name, arguments: args }, undefined, { signal: aborter.signal }).catch(() => {})
  return async () => {
    await agent.mcp.ping()
    aborter.abort()
    await agent.mcp.ping()
    await agent.mcp.ping()
  }
}

/** A custom agent that reports no state, and the test as its program. */
async function addCustom(peer) {
  const command =
    'echo "$WIREROOM_MCP_URL $WIREROOM_MCP_TOKEN" > "$0.part"; mv "$0.part" "$0"; tee "$0.typed"'
  const file = join(wireroom.project, `endpoint-${peer}`)
  const { Custom: id } = await wireroom.build({
    Custom: { kind: 'agent', provider: 'custom', command: 'sh', args: ['-c', command, file] },
  })
  await wireroom.batch({ op: 'connect', a: id, b: peer })
  await expect.poll(() => existsSync(file)).toBe(true)
  const [url, token] = readFileSync(file, 'utf8').trim().split(' ')
  const hook = (event) =>
    fetch(new URL('/hook', url), {
      method: 'POST',
      headers: { authorization: `Bearer ${token}` },
      body: JSON.stringify(event),
    })
  const typed = () => (existsSync(`${file}.typed`) ? readFileSync(`${file}.typed`, 'utf8') : '')
  return { id, hook, typed, client: await AgentClient.connect({ url, token }) }
}

describe('a message', () => {
  test('stays queued when the call that would take it is cancelled', async () => {
    const { ids, a, b } = await trio()
    await a.call('message_send', { to: ids.B, text: 'kept' })
    await wireroom.whilePaused('sync', () => cancellable(b, 'messages_read', {})())
    expect(await texts(b)).toEqual(['kept'])
  })

  test('can be answered as soon as it is typed', async () => {
    const { ids, a } = await trio()
    const { id: to, hook, client } = await addCustom(ids.A)
    await hook({ hook_event_name: 'SessionStart' })
    const { id } = await a.call('message_send', { to, text: 'Quick?' })
    await expect.poll(async () => (await stored(id)).reason).toBe('It is being typed.')
    expect((await client.call('message_send', { to: ids.A, text: 'Yes', replyTo: id })).state).toBe('queued')
    expect((await stored(id)).state).toBe('answered')
    await client.close()
  })

  test('arrives once and in order, and a reply names what it answers', async () => {
    const { ids, a, b, c } = await trio()
    const first = await a.call('message_send', { to: ids.B, text: 'one' })
    await c.call('message_send', { to: ids.B, text: 'two' })
    await wireroom.api(`POST W/nodes/${ids.B}/prompt`, { text: 'three' })
    expect(await stored(first.id)).toMatchObject({
      from: ids.A,
      to: ids.B,
      state: 'queued',
      reason: expect.stringContaining('messages_read'),
    })
    expect(await texts(b)).toEqual(['one', 'two', 'three'])
    expect(await texts(b)).toEqual([])
    expect((await stored(first.id)).state).toBe('delivered')

    expect(code(await c.call('message_send', { to: ids.A, text: 'not mine', replyTo: first.id }))).toBe(
      'not_found',
    )
    await b.call('message_send', { to: ids.A, text: 'got it', replyTo: first.id })
    expect(await nextMessage(a)).toMatchObject({ from: ids.B, text: 'got it', replyTo: first.id })
    const { messages } = await wireroom.api(`GET W/messages?thread=${first.id}`)
    expect(messages.map(({ state }) => state)).toEqual(['answered', 'delivered'])
    expect((await b.call('messages_read', { history: true })).messages).toHaveLength(4)
  })

  test('needs reach when it is sent, and again when it is delivered', async () => {
    const ids = await wireroom.build({ A: 'agent', Via: 'note', B: 'agent' }, 'A - Via', 'Via - B')
    const [a, b] = [await wireroom.actAs(ids.A), await wireroom.actAs(ids.B)]
    const { id } = await a.call('message_send', { to: ids.B, text: 'too late' })
    await wireroom.batch({ op: 'disconnect', a: ids.Via, b: ids.B })
    expect(code(await a.call('message_send', { to: ids.B, text: 'again' }))).toBe('unreachable')
    expect(await texts(b)).toEqual([])
    expect(await stored(id)).toMatchObject({
      state: 'failed',
      reason: expect.stringContaining('lost access'),
    })
  })

  test('of the greatest length arrives whole, and a longer one is refused', async () => {
    const { ids, a, b } = await trio()
    const text = '"é\n'.repeat(22_000).slice(0, 64_000)
    expect(code(await a.call('message_send', { to: ids.B, text: `${text}!` }))).toBe('too_large')
    await a.call('message_send', { to: ids.B, text })
    const pages = [await b.call('messages_read')]
    while (pages.at(-1).truncated) pages.push(await b.call('wait', { handle: pages.at(-1).handle }))
    const [message] = pages.flatMap((page) => page.messages ?? [])
    expect(message.text + pages.map((page) => page.restOfText ?? '').join('')).toBe(text)
  })
})

describe('a hold', () => {
  test('keeps messages back until a person approves, edits or rejects each, in the order sent', async () => {
    const { ids, a, b } = await trio({ holdMessages: true })
    const sent = []
    for (const text of ['first', 'second', 'third'])
      sent.push(await a.call('message_send', { to: ids.B, text }))
    expect(sent.map(({ state }) => state)).toEqual(['held', 'held', 'held'])
    await wireroom.api(`POST W/nodes/${ids.B}/prompt`, { text: 'from a person' })
    await wireroom.api(`POST W/messages/${sent[2].id}/approve`, {})
    expect(await texts(b)).toEqual(['from a person'])
    expect(JSON.stringify(await b.call('messages_read', { history: true }))).not.toMatch(/first|second|third/)

    const viewer = await wireroom.invite('viewer', 'Watcher')
    expect((await wireroom.request(`POST W/messages/${sent[1].id}/reject`, {}, viewer)).status).toBe(403)
    await wireroom.api(`POST W/messages/${sent[1].id}/reject`, {})
    const item = await itemFor(ids.B)
    expect(item.detail.text).toBe('first')
    await live.peer.call(answerInbox, { item: item.id, choice: 'approve', text: 'first, edited' })
    expect(await texts(b)).toEqual(['first, edited', 'third'])
    expect((await wireroom.request(`POST W/messages/${sent[1].id}/approve`, {})).body.error.code).toBe(
      'conflict',
    )
  })

  test('also catches what was already queued', async () => {
    const { ids, a, b } = await trio()
    const { id } = await a.call('message_send', { to: ids.B, text: 'early' })
    await wireroom.batch({ op: 'configure', node: ids.B, config: { holdMessages: true } })
    expect(await texts(b)).toEqual([])
    expect((await stored(id)).state).toBe('held')
  })

  test('stops a ring of three after twenty hops, and tells a person', async () => {
    const { ids, a, b, c } = await trio()
    const ring = [
      [a, ids.B],
      [b, ids.C],
      [c, ids.A],
    ]
    const pass = async (hop) => {
      const [agent, to] = ring[hop % 3]
      await agent.call('messages_read')
      return agent.call('message_send', { to, text: `hop ${hop + 1}` })
    }
    for (let hop = 0; hop < 20; hop++) expect((await pass(hop)).state).toBe('queued')
    const { id, state } = await pass(20)
    expect(state).toBe('held')
    expect((await itemFor(ids.A)).title).toContain('20 messages along with no person')
    await wireroom.api(`POST W/messages/${id}/approve`, {})
    expect((await pass(21)).state).toBe('queued')
  })

  test('stops a ring too when a person typed in one of its terminals before it began', async () => {
    const { ids, a } = await trio()
    const { id, client } = await addCustom(ids.A)
    expect(await live.peer.call(sendInput, { node: id, data: 'go\r' })).toBeUndefined()
    const states = []
    for (let hop = 0; hop < 21; hop++) {
      const [agent, to] = hop % 2 === 0 ? [client, ids.A] : [a, id]
      await agent.call('messages_read')
      states.push((await agent.call('message_send', { to, text: 'again' })).state)
    }
    expect(states).toEqual([...Array(20).fill('queued'), 'held'])
    await client.close()
  })
})

describe('a delegation', () => {
  test('is not answered by a message that passes it on to a third agent', async () => {
    const { ids, a, b, c } = await trio()
    await grant(ids.A, ids.B, ['agent-delegate'])
    const waiting = a.operate(ids.B, 'agent_delegate', { text: 'Review it' })
    const task = await nextMessage(b)
    await b.call('message_send', { to: ids.C, text: 'Help me with this', replyTo: task.id })
    expect(await texts(c)).toEqual(['Help me with this'])
    expect((await stored(task.id)).state).toBe('delivered')
    await b.call('message_send', { to: ids.A, text: 'Done', replyTo: task.id })
    expect((await waiting).reply).toBe('Done')
  })

  // Each of these three waits out a blocking call, so they do it together.
  test.concurrent("whose reply waits behind a handle is subject to a hold and a person's edit", async () => {
    const { ids, a, b } = await trio()
    await grant(ids.A, ids.B, ['agent-delegate'])
    const { handle } = await a.operate(ids.B, 'agent_delegate', { text: 'Take your time' })
    const task = await nextMessage(b)
    const { id, state } = await b.call('message_send', { to: ids.A, text: 'Unchecked', replyTo: task.id })
    expect(state).toBe('queued')
    await wireroom.batch({ op: 'configure', node: ids.A, config: { holdMessages: true } })
    expect((await a.call('wait', { handle })).error.message).toContain('holds your messages')
    expect((await stored(id)).state).toBe('held')

    await wireroom.api(`POST W/messages/${id}/approve`, { text: 'Checked' })
    expect(await a.call('wait', { handle })).toEqual({ id: task.id, reply: 'Checked' })
    expect(await texts(a)).toEqual([])
  })

  test.concurrent('whose sender has stopped waiting is answered with a message', async () => {
    const { ids, a, b } = await trio()
    await grant(ids.A, ids.B, ['agent-delegate'])
    const { handle } = await a.operate(ids.B, 'agent_delegate', { text: 'Take your time' })
    const cancel = cancellable(a, 'wait', { handle })
    const task = await nextMessage(b)
    await a.call('graph_get')
    await cancel()
    await b.call('message_send', { to: ids.A, text: 'Done', replyTo: task.id })
    expect(await texts(a)).toEqual(['Done'])
  })

  test.concurrent('to the people, as a question, is answered with a message unless its asker comes back', async () => {
    const { ids, a, b } = await trio()
    const question = { question: 'Which port?', choices: ['80', '443'] }
    const [, { handle }] = await Promise.all([a, b].map((agent) => agent.call('ask_human', question)))
    for (const agent of [ids.A, ids.B])
      await live.peer.call(answerInbox, { item: (await itemFor(agent)).id, choice: '1', text: 'With TLS' })

    expect(await nextMessage(a)).toMatchObject({
      fromType: 'person',
      fromName: 'Owner',
      text: 'You asked "Which port?". My answer:\n443\nWith TLS',
    })
    expect(await b.call('wait', { handle })).toEqual({ answer: '443', remark: 'With TLS', by: 'Owner' })
    expect(await texts(b)).toEqual([])
  })

  test('needs its connector in that direction, and waits for the reply', async () => {
    const { ids, a, b } = await trio()
    const delegate = (agent, node) => agent.operate(node, 'agent_delegate', { text: 'Review it' })
    expect(code(await delegate(a, ids.B))).toBe('no_connector')
    await grant(ids.A, ids.B, ['agent-delegate'])
    await expect.poll(() => a.listChanges).toBe(1)
    expect(code(await delegate(b, ids.A))).toBe('no_connector')

    const tool = (await a.toolNames()).find((name) => /^agent_delegate_\w{4}$/.test(name))
    const waiting = a.call(tool, { text: 'Review it' })
    const task = await nextMessage(b)
    const reply = await b.call('message_send', { to: ids.A, text: 'Two faults', replyTo: task.id })
    expect(await waiting).toEqual({ id: task.id, reply: 'Two faults' })
    expect((await stored(reply.id)).state).toBe('delivered')
    expect(await texts(a)).toEqual([])
  })

  test('that would wait on itself is refused, and a cut wire ends the others at once', async () => {
    const { ids, a, b, c } = await trio()
    for (const [from, to] of ['AB', 'BC', 'CA']) await grant(ids[from], ids[to], ['agent-full-access'])
    const first = a.operate(ids.B, 'agent_delegate', { text: 'one' })
    await nextMessage(b)
    const second = b.operate(ids.C, 'agent_delegate', { text: 'two' })
    const task = await nextMessage(c)
    expect(code(await c.operate(ids.A, 'agent_delegate', { text: 'three' }))).toBe('conflict')

    await wireroom.batch({ op: 'disconnect', a: ids.A, b: ids.B })
    expect(code(await first)).toBe('no_connector')
    await c.call('message_send', { to: ids.B, text: 'done', replyTo: task.id })
    expect((await second).reply).toBe('done')
  })

  test('set to Ask first waits for a person, and is checked again afterwards', async () => {
    const { ids, a, b } = await trio()
    await grant(ids.A, ids.B, ['agent-delegate'], true)
    const refused = a.operate(ids.B, 'agent_delegate', { text: 'Drop everything' })
    const item = await itemFor(ids.A)
    expect(item).toMatchObject({ kind: 'ask_first', detail: { text: 'Drop everything' } })
    await live.peer.call(answerInbox, { item: item.id, choice: 'refuse' })
    expect(code(await refused)).toBe('forbidden')

    const revoked = a.operate(ids.B, 'agent_delegate', { text: 'Please' })
    const stale = await itemFor(ids.A)
    await grant(ids.A, ids.B, [])
    expect(code(await revoked)).toBe('no_connector')
    expect((await live.peer.call(answerInbox, { item: stale.id, choice: 'approve' })).code).toBe('not_found')
    expect(await texts(b)).toEqual([])
  })
})

test('of two answers to a question, the first wins and is attributed', async () => {
  const { ids, a } = await trio()
  const guest = await openLive(wireroom, await wireroom.invite('editor', 'Guest'))
  const asking = a.call('ask_human', { question: 'Which port?', choices: ['80', '443'] })
  const item = await itemFor(ids.A)
  await guest.peer.call(answerInbox, { item: item.id, choice: item.choices[1].id })
  expect(await live.peer.call(answerInbox, { item: item.id, text: '8080' })).toMatchObject({
    code: 'conflict',
    message: 'Guest has already answered.',
  })
  expect(await asking).toEqual({ answer: '443', by: 'Guest' })
  expect(await texts(a)).toEqual([])
})

test('after kill -9, waiting messages still wait, and one that was being typed is never sent again', async () => {
  const { ids, a, b } = await trio({ holdMessages: true })
  const held = await a.call('message_send', { to: ids.B, text: 'held' })
  await wireroom.api(`POST W/nodes/${ids.B}/prompt`, { text: 'queued' })
  // It says that it is ready, and then never confirms a prompt.
  const ready = `fetch(process.env.WIREROOM_HOOK_URL, { method: 'POST', body: '{"hook_event_name":"SessionStart"}',
    headers: { authorization: 'Bearer ' + process.env.WIREROOM_MCP_TOKEN } }); process.stdin.resume()`
  const { Deaf } = await wireroom.build({
    Deaf: { kind: 'agent', provider: 'custom', command: 'node', args: ['-e', ready] },
  })
  await expect.poll(() => live.statuses.get(Deaf)?.summary?.state).toBe('idle')
  const caught = await wireroom.api(`POST W/nodes/${Deaf}/prompt`, { text: 'caught' })
  await expect.poll(async () => (await stored(caught.id)).reason).toBe('It is being typed.')

  await wireroom.crash()
  await wireroom.start()
  live = await openLive(wireroom)
  expect(await stored(caught.id)).toMatchObject({ state: 'failed', possiblyDelivered: true })
  expect((await stored(held.id)).state).toBe('held')
  expect((await itemFor(ids.B)).detail.text).toBe('held')
  expect(await texts(await wireroom.reconnect(b))).toEqual(['queued'])
})

test('after a shutdown, a working agent is Interrupted and can be continued, and its question stands', async () => {
  const ids = await wireroom.build({ Busy: hookedAgent, Done: hookedAgent, Asker: 'agent', Gone: 'agent' })
  const summary = (node) => live.statuses.get(node)?.summary
  const prompt = async (node, text) => {
    await until(() => summary(node)?.state === 'idle')
    return wireroom.api(`POST W/nodes/${node}/prompt`, { text })
  }
  const [cut] = await Promise.all([prompt(ids.Busy, 'Work for ever'), prompt(ids.Done, 'Be quick')])
  await until(() => summary(ids.Busy)?.state === 'working' && summary(ids.Done)?.detail?.includes('Finished'))
  const asker = await wireroom.actAs(ids.Asker)
  cancellable(asker, 'ask_human', { question: 'Which?', choices: ['This', 'That'] })
  cancellable(await wireroom.actAs(ids.Gone), 'ask_human', { question: 'Why?' })
  const { id: item, at } = await itemFor(ids.Asker)
  await itemFor(ids.Gone)

  await wireroom.stop()
  await wireroom.start()
  live = await openLive(wireroom)
  await until(() => summary(ids.Busy)?.state === 'interrupted' && summary(ids.Done)?.state === 'idle')
  expect(summary(ids.Done)?.detail).toMatch(/^Finished: .*Be quick/)
  expect((await stored(cut.id)).turn).toEqual({ how: 'interrupted' })
  expect(code((await wireroom.request(`POST W/nodes/${ids.Done}/continue`, {})).body)).toBe('conflict')

  await wireroom.api('POST W/pause', {})
  const { id } = await wireroom.api(`POST W/nodes/${ids.Busy}/continue`, {})
  expect(await wireroom.api('POST W/continue', {})).toEqual({ continued: [ids.Busy], refused: [] })
  await wireroom.api('POST W/resume', {})
  await until(async () => (await stored(id)).state === 'answered')
  await until(() => summary(ids.Busy)?.state === 'idle')
  expect((await wireroom.api(`GET W/messages?agent=${ids.Busy}`)).messages).toHaveLength(2)

  expect(await itemFor(ids.Asker)).toMatchObject({ id: item, at })
  await wireroom.api(`POST W/inbox/${item}/answer`, { choice: '1' })
  expect((await nextMessage(await wireroom.reconnect(asker))).text).toBe(
    'You asked "Which?". My answer:\nThat',
  )
  await itemFor(ids.Gone)
  await wireroom.batch({ op: 'delete', node: ids.Gone })
  await until(() => !live.openItems().some(({ nodes }) => nodes[0] === ids.Gone))
})

test('a message waits while sync is away, and is typed once it is back', async () => {
  const { ids, a } = await trio()
  const { id: to, hook, typed, client } = await addCustom(ids.A)
  const { id } = await a.call('message_send', { to, text: 'Patience' })
  // While `up` is frozen, nothing starts sync again.
  await wireroom.whilePaused('up', async () => {
    process.kill(wireroom.pidOf('sync'), 'SIGKILL')
    expect(code(await client.call('messages_read'))).toBe('unavailable')
    await hook({ hook_event_name: 'SessionStart' })
    expect(code(await client.call('messages_read'))).toBe('unavailable')
    expect(typed()).toBe('')
  })
  await expect.poll(typed).toContain('Patience')
  await hook({ hook_event_name: 'UserPromptSubmit', prompt: typed().trim() })
  await expect.poll(async () => (await stored(id)).state).toBe('delivered')
  await client.close()
})
