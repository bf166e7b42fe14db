// The other ends of the server's three sockets.
import { once } from 'node:events'
import {
  documentMessage,
  encodeBarrier,
  hello,
  linkProtocol,
  Peer,
  Router,
  runnerReady,
  socketPaths,
} from '@wireroom/protocol'
import { openGraph } from '@wireroom/rules'
import { createDecoder, readVarUint, readVarUint8Array } from 'lib0/decoding'
import { onTestFinished } from 'vitest'
import { WebSocket } from 'ws'
import { WebsocketProvider } from 'y-websocket'
import * as Y from 'yjs'
import { encodeSync, syncStep } from '../core/rooms/messages.ts'
import { logFault } from '../platform/logging/log.ts'
import { closeCodeOf, must, type TestWorkspace } from './test-server.ts'

/** The published y-websocket client, unchanged. */
export async function openStock(
  { url, id, owner }: TestWorkspace,
  token = owner,
  doc = new Y.Doc(),
): Promise<WebsocketProvider> {
  const provider = new WebsocketProvider(`${url.replace('http', 'ws')}/sync`, id, doc, {
    params: { token },
    WebSocketPolyfill: WebSocket as never,
    disableBc: true,
  })
  onTestFinished(() => {
    provider.destroy()
    doc.destroy()
  })
  await new Promise((resolve) => provider.once('sync', resolve))
  return provider
}

/** A document socket that sends only what the test tells it to. */
export async function openDocument(workspace: TestWorkspace, token?: string) {
  const socket = workspace.socket(socketPaths.document(workspace.id), { token })
  const doc = new Y.Doc()
  const heard = { questions: 0, updates: 0, barriers: [] as number[] }
  const waiting = new Map<number, () => void>()
  socket.on('message', (message: Buffer) => {
    const decoder = createDecoder(message)
    const [type, second] = [readVarUint(decoder), readVarUint(decoder)]
    if (type === documentMessage.barrier) {
      heard.barriers.push(second)
      waiting.get(second)?.()
    }
    if (type !== documentMessage.sync) return
    if (second === syncStep.ask) heard.questions++
    else Y.applyUpdate(doc, readVarUint8Array(decoder))
    if (second === syncStep.update) heard.updates++
  })
  const closed = closeCodeOf(socket)
  onTestFinished(() => socket.terminate())

  const barrier = () =>
    new Promise<void>((resolve) => {
      socket.send(encodeBarrier(waiting.size))
      waiting.set(waiting.size, resolve)
    })
  await once(socket, 'open')
  socket.send(encodeSync('ask', Y.encodeStateVector(doc)))
  await barrier()
  const send = (update: Uint8Array) => socket.send(encodeSync('update', update))
  return { socket, doc, graph: openGraph(doc), heard, closed, barrier, send }
}

/** The update that a change makes. */
export function updateOf(doc: Y.Doc, change: () => void): Uint8Array {
  const updates: Uint8Array[] = []
  const collect = (update: Uint8Array) => updates.push(update)
  doc.on('update', collect)
  doc.transact(change)
  doc.off('update', collect)
  return Y.mergeUpdates(updates)
}

export function addNote(doc: Y.Doc, label: string): Uint8Array {
  const fields = { kind: 'note', label, box: { x: 0, y: 0, w: 320, h: 260 } }
  return updateOf(doc, () => doc.getMap('nodes').set(label, new Y.Map(Object.entries(fields))))
}

export async function openPeer(
  workspace: TestWorkspace,
  path: string,
  token?: string,
): Promise<{ socket: WebSocket; router: Router; peer: Peer; closed: Promise<number> }> {
  const socket = workspace.socket(path, { token })
  const router = new Router(logFault)
  const peer = new Peer((frame) => socket.send(frame), router.dispatch)
  socket.on('message', (frame: Buffer) => peer.receive(frame)).on('close', () => peer.close())
  const closed = closeCodeOf(socket)
  onTestFinished(() => socket.terminate())
  await once(socket, 'open')
  return { socket, router, peer, closed }
}

export const openLive = (workspace: TestWorkspace, token?: string) =>
  openPeer(workspace, socketPaths.live(workspace.id), token)

/** A linked runner that answers only the methods that the test adds to its router. */
export async function linkRunner(
  workspace: TestWorkspace,
  token = workspace.runner,
  prepare?: (router: Router) => void,
) {
  const link = await openPeer(workspace, socketPaths.link, token)
  prepare?.(link.router)
  const welcome = must(await link.peer.call(hello, { protocol: linkProtocol }))
  must(await link.peer.call(runnerReady, {}))
  return { ...link, welcome }
}
