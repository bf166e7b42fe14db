// Fifty stock providers in one process would measure that process. So an editor encodes its edits beforehand, and
// while the clock runs it only notes what arrives and when. It reads that afterwards.
import { once } from 'node:events'
import { rootsOf } from '@wireroom/graph'
import { documentMessage, encodeBarrier } from '@wireroom/protocol'
import { createDecoder, readVarUint, readVarUint8Array } from 'lib0/decoding'
import { WebSocket } from 'ws'
import * as Y from 'yjs'
import { encodeAwareness, encodeSync, syncStep } from '../../apps/sync/src/core/rooms/messages.ts'
import type { RoomServer } from './room-servers.ts'

/** One y-websocket connection. */
export class RoomSocket {
  /** Called with each message, less the server's prefix. */
  onMessage: (message: Uint8Array) => void = () => {}
  readonly #socket: WebSocket

  constructor(
    readonly server: RoomServer,
    url: string,
  ) {
    this.#socket = new WebSocket(url)
    this.#socket.on('message', (bytes: Buffer) => this.onMessage(bytes.subarray(server.prefix.length)))
  }

  /** Resolves to the whole document. */
  async join(): Promise<Uint8Array> {
    const answer = new Promise<Uint8Array>((resolve) => {
      this.onMessage = (message) => {
        const decoder = createDecoder(message)
        if (readVarUint(decoder) === documentMessage.sync && readVarUint(decoder) === syncStep.answer) {
          resolve(readVarUint8Array(decoder))
        }
      }
    })
    await once(this.#socket, 'open')
    if (this.server.greeting) this.send(this.server.greeting)
    this.send(encodeSync('ask', Y.encodeStateVector(new Map())))
    return answer
  }

  send(message: Uint8Array): void {
    this.#socket.send(Buffer.concat([this.server.prefix, message]))
  }

  close(): void {
    this.#socket.terminate()
  }
}

export interface Move {
  update: Uint8Array
  cursor?: Uint8Array
}

/** One person, who drags Nodes that nobody else touches. */
export class Editor {
  readonly doc = new Y.Doc()
  /** How many of each editor's moves have arrived here, by client id. A move is one tick of its author's clock. */
  readonly moves = new Map<number, number>()
  /** Likewise, the latest cursor. */
  readonly cursors = new Map<number, number>()
  movesMade = 0
  cursorsMade = 0
  onArrival = () => {}
  #unread: { at: number; message: Uint8Array }[] = []
  #sent = 0
  #saved = 0
  #isAsking = false

  constructor(
    readonly socket: RoomSocket,
    canvas: Uint8Array,
  ) {
    Y.applyUpdate(this.doc, canvas)
    socket.onMessage = (message) => {
      if (message[0] === documentMessage.barrier)
        return this.#confirm(readVarUint(createDecoder(message.subarray(1))))
      this.#unread.push({ at: performance.now(), message })
      this.onArrival()
    }
  }

  get id(): number {
    return this.doc.clientID
  }

  get isSaved(): boolean {
    return !this.socket.server.recover || this.#saved === this.#sent
  }

  /** The messages for one step of a drag, as the page writes them. */
  prepare(node: string, withCursor: boolean): Move {
    const step = ++this.movesMade
    const [x, y] = [(this.id % 9000) + (step % 700) * 1.5, (this.id % 7000) + (step % 400) * 0.75]
    const move: Move = { update: new Uint8Array() }
    this.doc.once('update', (update) => Object.assign(move, { update: encodeSync('update', update) }))
    ;(rootsOf(this.doc).nodes.get(node) as Y.Map<unknown>).set('box', { x, y, w: 320, h: 240 })
    if (!withCursor) return move
    const user = { id: `${this.id}`, name: 'Editor', color: '#5b8def' }
    const json = JSON.stringify({ user, pointer: { x: Math.round(x), y: Math.round(y) }, selection: [node] })
    return { ...move, cursor: encodeAwareness([{ id: this.id, clock: ++this.cursorsMade, json }]) }
  }

  send({ update, cursor }: Move): void {
    this.socket.send(update)
    if (cursor) this.socket.send(cursor)
    this.#sent++
    this.#askIfSaved()
  }

  /** Reads what has arrived, and tells of each move by another editor. A server may have merged many into a message. */
  read(onMove?: (editor: number, move: number, at: number) => void): void {
    for (const { at, message } of this.#unread.splice(0)) {
      const decoder = createDecoder(message)
      const type = readVarUint(decoder)
      if (type === documentMessage.awareness) this.#readCursors(readVarUint8Array(decoder))
      if (type !== documentMessage.sync || readVarUint(decoder) !== syncStep.update) continue
      for (const struct of Y.decodeUpdate(readVarUint8Array(decoder)).structs) {
        const { id, length } = struct
        const had = this.moves.get(id.client) ?? 0
        if (id.client === this.id) continue
        if (id.clock > had || struct instanceof Y.Skip)
          throw new Error(`${this.socket.server.name} skipped a move.`)
        for (let move = had; move < id.clock + length; move++) onMove?.(id.client, move, at)
        this.moves.set(id.client, Math.max(had, id.clock + length))
      }
    }
  }

  #readCursors(update: Uint8Array): void {
    const decoder = createDecoder(update)
    for (let left = readVarUint(decoder); left > 0; left--) {
      this.cursors.set(readVarUint(decoder), readVarUint(decoder))
      readVarUint8Array(decoder)
    }
  }

  /** Like the page, it keeps one barrier in flight until all its edits are on disk. */
  #askIfSaved(): void {
    if (this.#isAsking || this.isSaved) return
    this.#isAsking = true
    this.socket.send(encodeBarrier(this.#sent))
  }

  #confirm(barrier: number): void {
    this.#saved = barrier
    this.#isAsking = false
    this.#askIfSaved()
  }
}
