import { documentMessage, encodeBarrier } from '@wireroom/protocol'
import { WebSocket } from 'ws'
import { WebsocketProvider } from 'y-websocket'
import * as Y from 'yjs'
import type { Wireroom } from './wireroom.ts'

export interface DocumentClient {
  doc: Y.Doc
  /** Resolves when the page would show "saved". It never does if the socket closes first. */
  saved(): Promise<void>
  /** Resolves when the socket first closes. */
  dropped: Promise<void>
  close(): void
}

/** A person's document socket: the stock y-websocket client, which dials again by itself, and the barrier. */
export async function openDocument(
  at: Pick<Wireroom, 'url' | 'workspace' | 'token'>,
): Promise<DocumentClient> {
  const doc = new Y.Doc()
  const options = { params: { token: at.token }, WebSocketPolyfill: WebSocket as never, disableBc: true }
  const provider = new WebsocketProvider(`${at.url.replace('http', 'ws')}/sync`, at.workspace, doc, options)
  const waiting: (() => void)[] = []
  provider.messageHandlers[documentMessage.barrier] = () => waiting.shift()?.()
  provider.on('connection-close', () => waiting.splice(0))
  await new Promise((resolve) => provider.once('sync', resolve))
  return {
    doc,
    dropped: new Promise((resolve) => provider.once('connection-close', () => resolve())),
    saved: () =>
      new Promise((resolve) => {
        waiting.push(resolve)
        provider.ws?.send(encodeBarrier(0))
      }),
    close() {
      provider.destroy()
      doc.destroy()
    },
  }
}
