import { ensureText, History } from '@wireroom/graph'
import { openGraph, planBatch } from '@wireroom/rules'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import * as Y from 'yjs'
import { TypingHistory } from './typing-history.ts'

const owner = { type: 'person', id: 'owner', name: 'Owner', role: 'owner' }

/** A note that this person has just added, and a colleague whose edits arrive at once. */
function newNote(initial = '') {
  const graph = openGraph(new Y.Doc())
  const history = new History(graph)
  const edit = (op: object) => history.apply(planBatch(graph, owner, [op]).changes)
  edit({ op: 'create', kind: 'note', label: 'Plan', config: { text: initial } })
  const [{ id }] = graph.ofKind('note')
  const typing = new TypingHistory(graph.doc, id, history)
  const text = () => ensureText(graph.doc, id)
  function colleague(write: (text: Y.Text) => void) {
    const theirs = new Y.Doc()
    Y.applyUpdate(theirs, Y.encodeStateAsUpdate(graph.doc))
    write(ensureText(theirs, id))
    Y.applyUpdate(graph.doc, Y.encodeStateAsUpdate(theirs))
  }
  function visit(at: number, typed: string) {
    typing.beginVisit()
    for (const [index, key] of [...typed].entries()) text().insert(at + index, key)
  }
  const read = () => (graph.node(id) ? text().toString() : undefined)
  return { id, history, typing, edit, text, colleague, visit, read }
}

test('each visit is one step on the Canvas, and the note goes last', () => {
  const { history, visit, read } = newNote()
  visit(0, 'Buy\r\nmilk')
  visit(9, ' today')
  const states = (direction) => [1, 2, 3].map(() => history[direction]() === 'done' && read())
  expect(states('undo')).toEqual(['Buy\r\nmilk', '', undefined])
  expect(states('redo')).toEqual(['', 'Buy\r\nmilk', 'Buy\r\nmilk today'])
})

test("a colleague's words stay, even within this person's, and so does the note", () => {
  const { id, history, visit, colleague, read } = newNote()
  visit(0, 'Buy milk')
  colleague((text) => text.insert(4, 'oat '))
  expect([history.undo(), read(), history.undo(), read()]).toEqual(['done', 'oat ', { spared: id }, 'oat '])
})

test('typing is still undone after the note was deleted and brought back', () => {
  const { id, history, edit, visit, read } = newNote('Plan: ')
  visit(6, 'ship')
  edit({ op: 'delete', node: id })
  expect([1, 2, 3].map(() => history.undo() === 'done' && read())).toEqual([
    'Plan: ship',
    'Plan: ',
    undefined,
  ])
})

test('inside the note, undo reaches earlier visits, which the Canvas then passes over', () => {
  const { history, typing, visit, read } = newNote()
  visit(0, 'one')
  visit(3, ' two')
  typing.beginVisit()
  expect([typing.travel('undo'), read(), typing.travel('redo'), read()]).toEqual([3, 'one', 7, 'one two'])
  typing.travel('undo')
  expect([history.undo(), read()]).toEqual(['done', ''])
})

test('typing that a colleague has deleted is reported, and undoes nothing else', () => {
  const { history, visit, colleague, read } = newNote()
  visit(0, 'gone')
  colleague((text) => text.delete(0, 4))
  expect([history.undo(), read()]).toEqual(['overtaken', ''])
})

test("however two people's typing is mixed, undoing all of one's leaves all of the other's", () => {
  const moves = fc.array(fc.tuple(fc.constantFrom('mine', 'theirs', 'erase', 'undo', 'redo'), fc.nat()), {
    maxLength: 30,
  })
  fc.assert(
    fc.property(moves, (all) => {
      const { typing, text, visit, colleague, read } = newNote()
      let theirs = 0
      for (const [move, number] of all) {
        const at = number % (text().length + 1)
        if (move === 'mine') visit(at, 'mm')
        else if (move === 'theirs') colleague((each) => each.insert(at, String(theirs++ % 10)))
        else if (move !== 'erase') typing.travel(move)
        else if (at < text().length) text().delete(at, 1)
      }
      while (typing.travel('undo') !== undefined);
      expect([read().length, read().includes('m')]).toEqual([theirs, false])
    }),
    { seed: 1, numRuns: 300 },
  )
})
