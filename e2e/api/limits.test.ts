// Each limit refuses by name, and before it has taken in what it refuses: both servers have little memory.
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { request } from 'node:http'
import { Readable } from 'node:stream'
import { json } from 'node:stream/consumers'
import { limits } from '@wireroom/graph'
import { closeCodes, documentMessage, socketPaths, uploadChunk } from '@wireroom/protocol'
import { encode, writeVarUint, writeVarUint8Array } from 'lib0/encoding'
import { afterAll, expect, test } from 'vitest'
import { WebSocket } from 'ws'
import * as Y from 'yjs'
import { openLive } from '../support/live-client.ts'
import { startWireroom } from '../support/wireroom.ts'

const heapMb = 256
const residentMb = 512

const wireroom = await startWireroom({
  env: { NODE_OPTIONS: `--max-old-space-size=${heapMb}` },
  files: { 'large.txt': 'x'.repeat(limits.editableFileBytes + 1) },
})
afterAll(() => wireroom.dispose())
const pids = () => [wireroom.pidOf('sync'), wireroom.pidOf('runner')]
const firstPids = pids()
const ids = await wireroom.build(
  {
    Builder: { kind: 'agent', allowEditing: true },
    Peer: 'agent',
    Pad: { kind: 'note', text: 'x'.repeat(limits.note) },
    Large: { kind: 'file', path: 'large.txt' },
  },
  'Builder - Peer',
  'Builder - Pad',
  'Builder - Large',
)
const agent = await wireroom.actAs(ids.Builder)
const viewer = await wireroom.invite('viewer', 'Viewer')
const runner = (await wireroom.api('POST W/runners', { name: 'Spare' })).token
const paths = {
  document: socketPaths.document(wireroom.workspace),
  live: socketPaths.live(wireroom.workspace),
}
const inWorkspace = `${wireroom.url}/api/workspaces/${wireroom.workspace}`

const over = (limit: number) => 'x'.repeat(limit + 1)
const megabyte = Buffer.alloc(2 ** 20, ' ')
const box = { x: 0, y: 0, w: 320, h: 260 }
const note = (label: string, text?: string) => ({ op: 'create', kind: 'note', label, config: { text } })
const reveals = Array(limits.batchOperations + 1).fill({ op: 'reveal', node: ids.Pad })

/** Each of these gives what refused it: a status or a code, and then the message. */
async function http(route: string, body?: unknown, token?: string): Promise<string> {
  const answer = await wireroom.request(route, body, token)
  return `${answer.status} ${answer.body.error?.message}`
}

const batch = (...ops: object[]) => http('POST W/batch', { ops })

async function tool(name: string, args: object): Promise<string> {
  const { error } = await agent.call(name, args)
  return `${error?.code} ${error?.message}`
}

/** A body that never ends, so only a server that does not wait for its end can answer. */
async function endlessBody(url: string, token: string, length?: number): Promise<string> {
  const headers = { authorization: `Bearer ${token}`, ...(length && { 'content-length': length }) }
  const sent = request(url, { method: 'POST', headers, agent: false }).on('error', () => {})
  // A server that hangs up on unread bytes resets the connection, which can overtake its answer.
  Readable.from(
    Array(length ? 0 : 8)
      .fill(megabyte)
      .concat(' '),
  ).pipe(sent, { end: false })
  const [response] = await once(sent, 'response')
  const { error } = await json(response).finally(() => sent.destroy())
  return `${response.statusCode} ${error.message}`
}

async function onSocket(path: string, token: string, send: (socket: WebSocket) => unknown): Promise<string> {
  const headers = { authorization: `Bearer ${token}` }
  const socket = new WebSocket(wireroom.url.replace('http', 'ws') + path, { headers })
  await once(socket, 'open')
  const [closing] = await Promise.all([once(socket, 'close'), send(socket)])
  return closing.join(' ')
}

const endlessFrame = (path: string, token: string) =>
  onSocket(path, token, async (socket) => {
    while (socket.readyState === socket.OPEN) {
      await new Promise((sent) => socket.send(megabyte, { fin: false }, () => setImmediate(sent)))
    }
  })

/** As any Yjs client can: step 2 is an edit, and step 1 a first sync. */
function direct(step: 1 | 2, count: number, { label = 'Direct', text = '' } = {}): Promise<string> {
  const doc = new Y.Doc()
  doc.transact(() => {
    for (let index = 0; index < count; index++)
      doc.getMap('nodes').set(`n${index}`, new Y.Map(Object.entries({ kind: 'note', label, box })))
    doc.getMap('texts').set('n0', new Y.Text(text))
  })
  const message = encode((encoder) => {
    for (const number of [documentMessage.sync, step]) writeVarUint(encoder, number)
    writeVarUint8Array(encoder, Y.encodeStateAsUpdate(doc))
  })
  return onSocket(paths.document, wireroom.token, (socket) => socket.send(message))
}

async function upload(size: number): Promise<string> {
  const live = await openLive(wireroom)
  const chunk = { upload: 'one', name: 'one', size, offset: 0, bytes: new Uint8Array(1) }
  const { code, message } = await live.peer.call(uploadChunk, chunk).finally(live.close)
  return `${code} ${message}`
}

const importOf = (count: number) =>
  http('POST W/import', {
    format: 'wireroom-canvas',
    version: 1,
    nodes: Array.from({ length: count }, (_, index) => ({ id: `n${index}`, kind: 'note', label: 'N', box })),
  })

async function repeat(ask: () => Promise<string>): Promise<string> {
  for (;;) {
    const refusal = (await Promise.all(Array.from({ length: 16 }, ask))).find((each) =>
      each.startsWith('429'),
    )
    if (refusal) return refusal
  }
}

const { pastLimit } = closeCodes
const { url: mcp, token: agentToken } = agent.endpoint

test.each<[string, string | number, string, () => Promise<string>]>([
  ['Nodes in a file', 413, '10,000', () => importOf(limits.nodes + 1)],
  ['Nodes after an import', 413, '10,000 Nodes', () => importOf(limits.nodes - 3)],
  ['Nodes written directly', pastLimit, '10,000 Nodes', () => direct(2, limits.nodes - 3)],
  ['operations', 413, '1,000 operations', () => batch(...reveals)],
  ["an agent's operations", 'too_large', '1,000', () => tool('canvas_apply', { ops: reveals })],
  ['a label', 413, '200 characters', () => batch(note(over(limits.label)))],
  [
    'a label written directly',
    pastLimit,
    '200 characters',
    () => direct(2, 1, { label: over(limits.label) }),
  ],
  ['a note', 413, '64,000 characters', () => batch(note('Long', over(limits.note)))],
  [
    'a note that an agent adds to',
    'too_large',
    '64,000',
    () => tool('note_write', { node: ids.Pad, text: 'x' }),
  ],
  ['a note written directly', pastLimit, '64,000', () => direct(2, 1, { text: over(limits.note) })],
  ['a note in a first sync', pastLimit, '64,000', () => direct(1, 1, { text: over(limits.note) })],
  [
    'a message',
    'too_large',
    '64,000',
    () => tool('message_send', { to: ids.Peer, text: over(limits.message) }),
  ],
  ['a prompt', 413, '64,000', () => http(`POST W/nodes/${ids.Peer}/prompt`, { text: over(limits.message) })],
  ['a file', 'too_large', '5 MB', () => tool('file_read', { node: ids.Large })],
  ['an upload', 'too_large', '20 MB', () => upload(2 ** 31)],
  ['scrollback', 'invalid', '10000', () => tool('terminal_read', { node: ids.Pad, lines: 10_001 })],
  [
    'a body of a stated length',
    413,
    '8 MB',
    () => endlessBody(`${inWorkspace}/batch`, wireroom.token, 2 ** 31),
  ],
  ['a chunked body', 413, '8 MB', () => endlessBody(`${inWorkspace}/import`, wireroom.token)],
  ["a stranger's chunked body", 413, '8 MB', () => endlessBody(`${wireroom.url}/api/signin`, '')],
  ['an MCP body of a stated length', 413, '8 MB', () => endlessBody(mcp, agentToken, 2 ** 31)],
  ['a chunked MCP body', 413, '8 MB', () => endlessBody(mcp, agentToken)],
  ["a hook's chunked body", 413, '8 MB', () => endlessBody(new URL('/hook', mcp).href, agentToken)],
  ['a frame of a live socket', 1009, '8 MB', () => endlessFrame(paths.live, viewer)],
  ["a frame of a viewer's document", 1009, '8 MB', () => endlessFrame(paths.document, viewer)],
  ["a frame of an editor's document", 1009, '64 MB', () => endlessFrame(paths.document, wireroom.token)],
  ["a frame of a runner's link", 1009, '64 MB', () => endlessFrame(socketPaths.link, runner)],
  ['wrong sign-ins', 429, '30 a minute', () => repeat(() => http('POST /api/signin', { code: 'wrong' }, ''))],
  ['wrong tokens', 429, '300 a minute', () => repeat(() => http('GET W/canvas', undefined, 'wrong'))],
  [
    'sockets asked for',
    429,
    '3000 sockets',
    () => repeat(() => http(`GET ${paths.live}`, undefined, viewer)),
  ],
])('%s: refused with %s, naming %s', async (_, code, limit, attempt) => {
  const before = await wireroom.canvas()
  expect(await attempt()).toMatch(new RegExp(`^${code} .*${limit}`))
  expect(await wireroom.canvas()).toEqual(before)
})

test('a long tool result comes in pages', async () => {
  const page = await agent.call('note_read', { node: ids.Pad })
  expect(page.text.length).toBeLessThanOrEqual(limits.toolResult)
  expect((await agent.call('wait', { handle: page.handle })).text).toMatch(/^x+$/)
})

test('a Workspace fills to its limit, and takes no more', async () => {
  expect(await importOf(limits.nodes - 4)).toMatch(/^200/)
  expect(await batch(note('More'))).toMatch(/^413 .*10,000 Nodes/)
  expect(await tool('canvas_apply', { ops: [note('More')] })).toMatch(/^too_large .*10,000 Nodes/)
})

test.runIf(process.platform === 'linux')('neither server died, or ever held much memory', () => {
  expect(pids()).toEqual(firstPids)
  for (const pid of firstPids) {
    const [, peakKb] = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8')) ?? []
    expect(Number(peakKb) / 1024).toBeLessThan(residentMb)
  }
})
