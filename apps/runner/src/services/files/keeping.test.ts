// Typing outlasts whatever happens to the file or to the runner, and stays where it was typed.
import * as fs from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { roomText } from '@wireroom/protocol'
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest'
import * as Y from 'yjs'
import { Store } from '../../platform/store/store.ts'
import { Files } from './files.ts'
import type { Room } from './room.ts'
import { RoomStore } from './room-store.ts'

let project: string
let rooms: RoomStore
let files: Files

const at = (name = 'plan.md') => join(project, name)
const read = (name?: string) => fs.readFileSync(at(name), 'utf8')
const write = (text: string) => fs.writeFileSync(at(), text)
const start = () => new Files({ folderOf: () => project }, rooms, (error) => expect.fail(String(error)))

// No timer fires unless a test says so. Each step of the runner is then taken by hand, in the order under test.
beforeEach(() => {
  vi.useFakeTimers()
  project = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'wireroom-')))
  rooms = new RoomStore(new Store(':memory:'))
  files = start()
})
afterEach(() => {
  files.close()
  vi.useRealTimers()
  fs.rmSync(project, { recursive: true })
})

function open(path = 'plan.md'): Room {
  const { room } = files.hold({ path })
  room.shared.keep()
  return room
}

/** As after `kill -9`: only the store is left. */
function restart(): Room {
  vi.clearAllTimers()
  files = start()
  return open()
}

/** A person's copy of a room, with the caret after `mark`. */
function pageOn(room: Room, mark: string) {
  const doc = new Y.Doc()
  const text = doc.getText(roomText)
  function sync({ shared }: Room = room): void {
    Y.applyUpdate(shared.doc, Y.encodeStateAsUpdate(doc))
    Y.applyUpdate(doc, Y.encodeStateAsUpdate(shared.doc))
  }
  sync()
  let caret = Y.createRelativePositionFromTypeIndex(text, text.toString().indexOf(mark) + mark.length, -1)
  function type(keys: string): void {
    const index = Y.createAbsolutePositionFromRelativePosition(caret, doc)?.index ?? 0
    text.insert(index, keys)
    caret = Y.createRelativePositionFromTypeIndex(text, index + keys.length, -1)
  }
  function typeAndSave(keys: string, into = room): void {
    type(keys)
    sync(into)
    into.save()
  }
  return { type, sync, typeAndSave }
}

describe('another program', () => {
  test('that appends through an open descriptor keeps its writes', () => {
    write('title\n')
    const log = fs.openSync(at(), 'a')
    const room = open()
    const page = pageOn(room, 'title')
    for (const key of 'abc') {
      page.typeAndSave(key)
      fs.writeSync(log, `line ${key}\n`)
    }
    fs.closeSync(log)
    expect(read()).toBe('titleabc\nline a\nline b\nline c\n')
  })

  test.runIf(process.platform === 'linux')('that writes at its own offset is waited for', () => {
    const log = fs.openSync(at(), 'w')
    fs.writeSync(log, 'one\n')
    const room = open()
    pageOn(room, 'one').typeAndSave(' typed')
    fs.writeSync(log, 'two\n')
    room.save()
    expect([room.shared.text, room.unsaved]).toEqual([
      'one typed\ntwo\n',
      expect.stringMatching(/is writing/),
    ])
    fs.closeSync(log)
    room.save()
    expect([read(), room.unsaved]).toEqual(['one typed\ntwo\n', undefined])
  })

  test('that empties the file and fills it later leaves both its text and the typing', () => {
    write('# Plan\n\nFirst step\nLast step\n')
    const room = open()
    const page = pageOn(room, 'First step')
    page.typeAndSave(' is')
    const output = fs.openSync(at(), 'w')
    page.typeAndSave(' to ask')
    vi.advanceTimersByTime(process.platform === 'linux' ? 60_000 : 2000)
    expect([read(), room.shared.text]).toEqual(['', '# Plan\n\nFirst step is to ask\nLast step\n'])
    expect(room.unsaved).toMatch(/is writing/)
    fs.writeSync(output, '# New plan\n\nFirst step\nLast step\nMore\n')
    fs.closeSync(output)
    page.typeAndSave('.')
    expect(read()).toBe('# New plan\n\nFirst step is to ask.\nLast step\nMore\n')
  })

  test('that writes something else altogether leaves the typing in one piece', () => {
    write('# Plan\n\nThe old text\n')
    const page = pageOn(open(), 'old text')
    for (const key of ' and some') page.typeAndSave(key)
    const output = fs.openSync(at(), 'w')
    for (const key of ' more') page.typeAndSave(key)
    fs.writeSync(output, 'Nothing like it\n')
    fs.closeSync(output)
    for (const key of ' typing') page.typeAndSave(key)
    expect(read()).toMatch(/^Nothing like it\s*and some more typing\s*$/)
  })

  test('that read the file some saves ago takes none of them back', () => {
    write('one\ntwo\n')
    const room = open()
    const page = pageOn(room, 'one')
    page.typeAndSave(' se')
    const stale = read()
    page.typeAndSave('en')
    page.typeAndSave(' and unseen')
    write(stale.replace('two', 'three'))
    page.typeAndSave('!')
    expect(read()).toBe('one seen and unseen!\nthree\n')
  })

  test('that removes typing after it has stopped is followed, and that text is kept as a version', () => {
    write('one\n')
    const room = open()
    pageOn(room, 'one').typeAndSave(' typed')
    vi.advanceTimersByTime(3000)
    for (let count = 0; count < 40; count++) {
      fs.writeFileSync(at('next'), `rewritten ${count}\n`)
      fs.renameSync(at('next'), at())
      room.refresh()
    }
    expect([room.shared.text, room.shared.isSaved]).toEqual(['rewritten 39\n', true])
    const { id } = restart().shared
    const texts = files.versions.list(id).map((version) => files.versions.textOf(id, version.id))
    expect([texts.length, texts[0], texts.at(-1)]).toEqual([26, 'rewritten 38\n', 'one typed\n'])
  })

  test('that indents 2,000 lines leaves the typing in its line', () => {
    const lines = Array.from({ length: 2000 }, (_, line) => `call(${line})\n`)
    write(lines.join(''))
    const room = open()
    const page = pageOn(room, 'call(1000)')
    page.type(' // before')
    const indented = lines.map((line) => `  ${line}`).join('')
    write(indented)
    room.refresh()
    page.sync()
    page.typeAndSave(' and after')
    expect(read()).toBe(indented.replace('call(1000)', '$& // before and after'))
  })
})

describe('after a restart', () => {
  test('two people who typed at one spot meanwhile both keep their text', () => {
    write('total\nend\n')
    const before = open()
    const [one, other] = [pageOn(before, 'total'), pageOn(before, 'total')]
    const room = restart()
    expect(room.shared.id).toBe(before.shared.id)
    one.typeAndSave(' 1', room)
    other.typeAndSave(' 100', room)
    expect(['total 1 100\nend\n', 'total 100 1\nend\n']).toContain(read())
  })

  test.each(['before', 'after'])(
    'typing counts once if the runner died just %s it wrote the file',
    (when) => {
      write('one\ntwo\n')
      const before = open()
      const page = pageOn(before, 'one')
      page.type(' typed')
      page.sync()
      before.shared.storeTyping()
      write(when === 'before' ? 'one\ntwo\nthree\n' : 'one typed\ntwo\nthree\n')
      page.typeAndSave('!', restart())
      expect(read()).toBe('one typed!\ntwo\nthree\n')
    },
  )

  test('typing in a missing file is saved once the file is back, with no page open', () => {
    write('one\n')
    const page = pageOn(open(), 'one')
    fs.rmSync(at())
    page.typeAndSave(' typed')
    vi.clearAllTimers()
    files = start()
    files.resume()
    write('zero\none\n')
    vi.advanceTimersByTime(5000)
    expect(read()).toBe('zero\none typed\n')
  })
})

test('typing that is discarded stays out of the file, and is kept as a version', () => {
  write('one\n')
  const room = open()
  const page = pageOn(room, 'one')
  fs.rmSync(at())
  page.typeAndSave(' typed')
  room.discardTyping()
  write('one\ntwo\n')
  const { id, text, isSaved } = restart().shared
  expect([text, isSaved]).toEqual(['one\ntwo\n', true])
  expect(files.versions.list(id).map((version) => files.versions.textOf(id, version.id))).toEqual([
    'one typed\n',
  ])
})

describe('a moved file', () => {
  test('keeps its room, even where a room was open at the new path', () => {
    write('one\ntwo\n')
    const room = open()
    const page = pageOn(room, 'one')
    fs.renameSync(at(), at('moved.md'))
    open('moved.md')
    page.typeAndSave(' typed')
    files.move({ path: 'plan.md' }, { path: 'moved.md' })
    expect(open('moved.md')).toBe(room)
    page.typeAndSave('!')
    expect(read('moved.md')).toBe('one typed!\ntwo\n')
    expect(rooms.load(at('moved.md'))?.id).toBe(room.shared.id)
  })

  test('gets the typing that waited for it when it is opened by its new name', () => {
    write('one\n')
    const page = pageOn(open(), 'one')
    fs.renameSync(at(), at('moved.md'))
    page.typeAndSave(' typed')
    open('moved.md').save()
    expect(read('moved.md')).toBe('one typed\n')
  })
})
