// The editors of one room, and the load that they put on it.
import assert from 'node:assert/strict'
import { createHistogram } from 'node:perf_hooks'
import { setTimeout as sleep } from 'node:timers/promises'
import { applyChanges, type Change, randomId } from '@wireroom/graph'
import { openGraph } from '@wireroom/rules'
import * as Y from 'yjs'
import { encodeSync } from '../../apps/sync/src/core/rooms/messages.ts'
import { processorSeconds } from '../support/process-use.ts'
import { Editor, type Move, RoomSocket } from './room-editor.ts'
import type { RoomServer } from './room-servers.ts'

const patienceMs = 120_000
/** Reading would delay what is still on its way. Whatever comes after this is late in any case. */
const lastArrivalMs = 120

export interface Canvas {
  nodes: string[]
  update: Uint8Array
}

export function canvasOf(size: number): Canvas {
  const graph = openGraph(new Y.Doc())
  const nodes = Array.from({ length: size }, () => randomId())
  const creations = nodes.map((node, index): Change => {
    const box = { x: (index % 70) * 400, y: Math.floor(index / 70) * 300, w: 320, h: 240 }
    return { type: 'create', node, fields: { kind: 'note', label: `Note ${index}`, box }, text: 'To do' }
  })
  applyChanges(graph, creations)
  assert.equal(graph.nodes.size, size)
  return { nodes, update: Y.encodeStateAsUpdate(graph.doc) }
}

export interface Load {
  /** Of all editors together. */
  perSecond: number
  seconds: number
  cursors?: boolean
}

export interface Outcome {
  /** From when a move was due to be sent, to its arrival at each other editor. */
  p99Ms: number
  serverMsPerMove: number
  /** The share of the time for which the server, and this process, were busy. */
  serverBusy: number
  generatorBusy: number
}

export class Crowd {
  private constructor(
    readonly server: RoomServer,
    readonly canvas: Canvas,
    readonly editors: Editor[],
  ) {}

  static async gather(server: RoomServer, canvas: Canvas, size: number): Promise<Crowd> {
    const editors: Editor[] = []
    while (editors.length < size) {
      const socket = new RoomSocket(server, await server.admit())
      await socket.join()
      // Everybody offers the Canvas, so that it is there before their first move.
      socket.send(encodeSync('answer', canvas.update))
      editors.push(new Editor(socket, canvas.update))
    }
    return new Crowd(server, canvas, editors)
  }

  /** The editors take turns at an even pace, whether or not the server keeps up. */
  async drag({ perSecond, seconds, cursors = false }: Load): Promise<Outcome> {
    const turns = Math.round((perSecond * seconds) / this.editors.length)
    const script = Array.from({ length: turns }).flatMap(() =>
      this.editors.map((editor) => ({ editor, move: this.prepare(editor, cursors) })),
    )
    const firsts = new Map(
      this.editors.map(({ id, movesMade }, seat) => [id, { seat, move: movesMade - turns }]),
    )
    const [serverBefore, generatorBefore] = [processorSeconds(this.server.pid), processorSeconds(process.pid)]
    const start = performance.now()
    const dueAt = (index: number) => start + (index * 1000) / perSecond
    for (const [index, { editor, move }] of script.entries()) {
      while (performance.now() < dueAt(index)) await sleep(dueAt(index) - performance.now())
      editor.send(move)
    }
    const taken = (performance.now() - start) / 1000
    const serverBusy = (processorSeconds(this.server.pid) - serverBefore) / taken
    const generatorBusy = (processorSeconds(process.pid) - generatorBefore) / taken

    await sleep(lastArrivalMs)
    const microseconds = createHistogram()
    await this.settle((editor, move, at) => {
      const first = firsts.get(editor)
      if (!first) return
      const due = dueAt((move - first.move) * this.editors.length + first.seat)
      microseconds.record(Math.ceil((at - due) * 1000))
    })
    assert.equal(microseconds.count, script.length * (this.editors.length - 1))
    const serverMsPerMove = ((processorSeconds(this.server.pid) - serverBefore) * 1000) / script.length
    return { p99Ms: microseconds.percentile(99) / 1000, serverMsPerMove, serverBusy, generatorBusy }
  }

  /** An editor's next move. Each has an equal share of the Nodes, and drags one for 20 steps. */
  prepare(editor: Editor, withCursor = false): Move {
    const { editors, canvas } = this
    const index = Math.floor(editor.movesMade / 20) * editors.length + editors.indexOf(editor)
    return editor.prepare(canvas.nodes[index % canvas.nodes.length] ?? '', withCursor)
  }

  /** Resolves once everybody has every move and cursor of everybody else, and has been told that their own are saved. */
  async settle(onMove?: Parameters<Editor['read']>[0]): Promise<void> {
    const hasAll = (reader: Editor) =>
      this.editors.every(
        ({ id, movesMade, cursorsMade }) =>
          id === reader.id ||
          ((reader.moves.get(id) ?? 0) === movesMade && (reader.cursors.get(id) ?? 0) === cursorsMade),
      )
    for (const giveUp = Date.now() + patienceMs; ; await sleep(5)) {
      for (const editor of this.editors) editor.read(onMove)
      if (this.editors.every((editor) => editor.isSaved && hasAll(editor))) return
      assert(Date.now() < giveUp, `${this.server.name} did not deliver everything.`)
    }
  }

  /** If the server stores edits, checks that all of them survive a `kill -9`. */
  async leave(): Promise<void> {
    await this.settle()
    for (const { socket } of this.editors) socket.close()
    const stored = await this.server.recover?.()
    if (!stored) return
    for (const { id, movesMade } of this.editors) assert.equal(Y.getState(stored.store, id), movesMade)
  }
}
