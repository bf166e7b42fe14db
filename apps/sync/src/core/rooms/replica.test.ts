import { limits } from '@wireroom/graph'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import * as Y from 'yjs'
import { addNote, updateOf } from '../../testing/clients.ts'
import { Replica } from './replica.ts'

/** A stored history, and the updates that could come next. */
function history() {
  const doc = new Y.Doc()
  doc.clientID = 1
  const text = new Y.Text('first words')
  const stored = [
    addNote(doc, 'a'),
    addNote(doc, 'b'),
    updateOf(doc, () => doc.getMap('texts').set('a', text)),
  ]
  doc.clientID = 2
  const next = [
    updateOf(doc, () => {
      addNote(doc, 'c')
      text.insert(5, ' and more')
      text.delete(0, 2)
      doc.getMap('nodes').get('a').set('label', 'Renamed')
    }),
    updateOf(doc, () => doc.getMap('nodes').delete('b')),
  ]
  return { stored, next: [...next, Y.encodeStateAsUpdate(doc)] }
}

const contentOf = ({ graph: { doc } }) => ({
  clocks: Y.decodeStateVector(Y.encodeStateVector(doc)),
  nodes: doc.getMap('nodes').toJSON(),
  texts: doc.getMap('texts').toJSON(),
})

test('whatever a damaged update does, memory, the log and a snapshot agree', () => {
  const { stored, next } = history()
  const damage = fc.array(fc.tuple(fc.nat(), fc.oneof(fc.nat(12), fc.nat(255))), {
    minLength: 1,
    maxLength: 3,
  })
  const outcomes = { taken: 0, refused: 0 }
  const agree = fc.property(fc.constantFrom(...next), damage, fc.boolean(), (update, bytes, whole) => {
    const damaged = update.slice()
    for (const [at, byte] of bytes) damaged[at % damaged.length] = byte
    const replica = new Replica([...stored])
    const log = [...stored]
    for (const each of [damaged, ...next]) {
      try {
        log.push(...(replica.apply(each, { whole })?.updates ?? []))
        if (each === damaged) outcomes.taken++
      } catch {
        if (each === damaged) outcomes.refused++
      }
      expect(contentOf(new Replica([Y.mergeUpdates(log)]))).toEqual(contentOf(replica))
    }
    expect(contentOf(new Replica([replica.snapshot()]))).toEqual(contentOf(replica))
  })
  fc.assert(agree, { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 600) })
  expect(Math.min(outcomes.taken, outcomes.refused)).toBeGreaterThan(50)
})

test('no honest history is refused, in whatever order its writers sync', () => {
  const step = fc.tuple(fc.nat(2), fc.nat(6), fc.nat(30))
  const accepted = fc.property(fc.array(step, { minLength: 60, maxLength: 120 }), (steps) => {
    const { stored } = history()
    const replica = new Replica(stored)
    const writers = [10, 11, 12].map((clientID) => {
      const doc = Object.assign(new Y.Doc(), { clientID })
      Y.applyUpdate(doc, replica.snapshot())
      const [text, nodes] = [doc.getMap('texts').get('a'), doc.getMap('nodes')]
      return { doc, text, nodes, history: new Y.UndoManager([text, nodes], { captureTimeout: 0 }) }
    })
    const sync = ({ doc }) => {
      replica.apply(Y.encodeStateAsUpdate(doc), { whole: true })
      Y.applyUpdate(doc, replica.snapshot(), 'server')
    }
    for (const [who, action, at] of steps) {
      const { doc, text, nodes, history } = writers[who]
      const actions = [
        () => text.insert(at % (text.length + 1), 'xyz'),
        () => text.delete(at % (text.length + 1), 2),
        () => addNote(doc, 'abc'[at % 3]),
        () => nodes.get('abc'[at % 3])?.set('label', `${at}`),
        () => nodes.delete('abc'[at % 3]),
        () => history.undo(),
        () => sync({ doc }),
      ]
      actions[action]()
    }
    for (const writer of [...writers, ...writers]) sync(writer)
    for (const writer of writers) expect(contentOf({ graph: writer })).toEqual(contentOf(replica))
  })
  fc.assert(accepted, { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 600) / 15 })
})

test('drawings that were stored past their limit can be moved, and not added to', () => {
  const doc = new Y.Doc()
  const drawings = doc.getMap('annotations')
  drawings.set('large', { text: 'x'.repeat(limits.drawingBytes) })
  drawings.set('small', { x: 1 })
  const replica = new Replica([Y.encodeStateAsUpdate(doc)])
  const draw = (id: string) =>
    replica.apply(
      updateOf(doc, () => drawings.set(id, { x: 2 })),
      { bounded: true },
    )
  draw('small')
  expect(() => draw('new')).toThrow('32 MB of drawings')
  expect(replica.graph.doc.getMap('annotations').get('small')).toEqual({ x: 2 })
})

const filler = 'x'.repeat(2000)

test.each<[string, (drawings: Y.Map<unknown>) => unknown]>([
  ['a string', (drawings) => drawings.set('new', filler)],
  ['a list', (drawings) => drawings.set('new', [filler])],
  ['a byte array', (drawings) => drawings.set('new', new Uint8Array(filler.length))],
  ['a shared map', (drawings) => drawings.set('new', new Y.Map([['text', new Y.Text(filler)]]))],
  ['a shared text that grows', (drawings) => (drawings.get('text') as Y.Text).insert(0, filler)],
])('%s among the drawings counts towards their limit', (_, draw) => {
  const doc = new Y.Doc()
  const drawings = doc.getMap('annotations')
  drawings.set('large', { text: 'x'.repeat(limits.drawingBytes - 1000) })
  const replica = new Replica([Y.encodeStateAsUpdate(doc)])
  const apply = (change: () => unknown) => replica.apply(updateOf(doc, change), { bounded: true })
  apply(() => drawings.set('text', new Y.Text('It fits.')))
  expect(() => apply(() => draw(drawings))).toThrow('32 MB of drawings')
})
