import { execFileSync } from 'node:child_process'
import * as fs from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { limits } from '@wireroom/graph'
import { roomText } from '@wireroom/protocol'
import fc from 'fast-check'
import { afterAll, expect, test } from 'vitest'
import * as Y from 'yjs'
import { Store } from '../../platform/store/store.ts'
import { Files } from './files.ts'
import type { Room } from './room.ts'
import { RoomStore } from './room-store.ts'

const project = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'wireroom-')))
const checkouts = { folderOf: () => project }
const files = new Files(checkouts, new RoomStore(new Store(':memory:')), (error) =>
  expect.fail(String(error)),
)
afterAll(() => {
  files.close()
  fs.rmSync(project, { recursive: true })
})

const at = (name: string) => join(project, name)
const read = (name: string) => fs.readFileSync(at(name), 'utf8')
const type = (room: Room, index: number, text: string) =>
  room.shared.doc.getText(roomText).insert(index, text)

function saveByRename(name: string, content: string): void {
  fs.writeFileSync(at('next'), content)
  fs.renameSync(at('next'), at(name))
}

test('typing and writes on disk, interleaved in any order, lose and double nothing', () => {
  const step = fc.record({
    does: fc.constantFrom('type', 'type', 'erase', 'write', 'write', 'unwrite', 'deliver', 'notice', 'save'),
    place: fc.nat(),
    newLine: fc.boolean(),
  })
  const property = fc.property(fc.array(step, { maxLength: 30, size: 'max' }), (steps) => {
    const words = new Set(['w0x', 'w1x', 'w2x', 'w3x'])
    fs.writeFileSync(at('shared.txt'), '\uFEFFw0x w1x \r\nw2x \r\nw3x ')
    const { room, release } = files.hold({ path: 'shared.txt' })
    const page = new Y.Doc()
    const typed = page.getText(roomText)
    const deliver = () => {
      Y.applyUpdate(room.shared.doc, Y.encodeStateAsUpdate(page))
      Y.applyUpdate(page, Y.encodeStateAsUpdate(room.shared.doc))
    }
    deliver()

    for (const [index, { does, place, newLine }] of steps.entries()) {
      const text = does === 'type' || does === 'erase' ? typed.toString() : read('shared.txt')
      const found = [...text.matchAll(/w\d+x /g)]
      const { 0: old = '', index: from = text.length } = found[place % (found.length + 1)] ?? {}
      const word = `w${index + 4}x`
      if (does === 'type' || does === 'write') words.add(word)
      if (does === 'erase' || does === 'unwrite') words.delete(old.trim())

      if (does === 'type') typed.insert(from, `${word} ${newLine ? '\n' : ''}`)
      if (does === 'erase') typed.delete(from, old.length)
      if (does === 'write')
        saveByRename(
          'shared.txt',
          `${text.slice(0, from)}${word} ${newLine ? '\r\n' : ''}${text.slice(from)}`,
        )
      if (does === 'unwrite')
        fs.writeFileSync(at('shared.txt'), text.slice(0, from) + text.slice(from + old.length))
      if (does === 'deliver') deliver()
      if (does === 'notice') room.refresh()
      if (does === 'save') room.save()
      // These programs read the file just before they write it, so they mean what they remove.
      room.shared.settle()
    }
    deliver()
    room.refresh()
    room.save()
    deliver()
    release()

    const saved = read('shared.txt')
    expect(saved.split(/\s+/).filter(Boolean).sort()).toEqual([...words].sort())
    expect(saved).toBe(`\uFEFF${typed.toString().replaceAll('\n', '\r\n')}`)
  })
  fc.assert(property, { seed: 1, numRuns: 100 })
}, 300_000)

test('a save keeps the mode, a symlink and a hard link, and leaves nothing beside the file', () => {
  fs.mkdirSync(at('links'))
  fs.writeFileSync(at('links/run.sh'), 'one\n', { mode: 0o750 })
  fs.symlinkSync('run.sh', at('links/soft'))
  const { room, release } = files.hold({ path: 'links/run.sh' })
  expect(files.change({ path: 'links/soft' }, () => 'two\n')).toBeUndefined()
  expect(room.shared.text).toBe('two\n')
  expect(fs.statSync(at('links/run.sh')).mode & 0o777).toBe(0o750)
  expect(fs.readlinkSync(at('links/soft'))).toBe('run.sh')

  fs.linkSync(at('links/run.sh'), at('links/hard'))
  files.change({ path: 'links/run.sh' }, () => 'three\n')
  expect(read('links/hard')).toBe('three\n')
  expect(fs.readdirSync(at('links'))).toEqual(['hard', 'run.sh', 'soft'])
  release()
})

test.each([
  ['missing', () => {}],
  ['binary', (path) => fs.writeFileSync(path, Buffer.from([1, 0, 2]))],
  ['not_utf8', (path) => fs.writeFileSync(path, Buffer.from('café', 'latin1'))],
  ['too_large', (path) => fs.writeFileSync(path, 'x'.repeat(limits.editableFileBytes + 1))],
  ['folder', (path) => fs.mkdirSync(path)],
  ['special', (path) => execFileSync('mkfifo', [path])],
  ['unreadable', (path) => fs.symlinkSync(path, path)],
] as [string, (path: string) => void][])(
  'a file that is %s is shown as such and never written',
  (state, make) => {
    make(at(state))
    const look = () => fs.lstatSync(at(state), { bigint: true, throwIfNoEntry: false })?.ctimeNs
    const before = look()
    const { room, release } = files.hold({ path: state })
    expect(room.state).toMatchObject({ type: state, message: expect.stringContaining(state) })
    expect(files.change({ path: state }, () => 'text')).toMatchObject({ ok: false })
    expect(look()).toBe(before)
    release()
  },
)

test('a read-only file is read, and not replaced', () => {
  fs.writeFileSync(at('locked'), 'kept', { mode: 0o444 })
  expect(files.change({ path: 'locked' }, () => 'lost')).toMatchObject({ code: 'forbidden' })
  expect(files.read({ path: 'locked' })).toBe('kept')
})

test('a write that lands in the moment of a save is kept', () => {
  fs.writeFileSync(at('raced'), 'a\nb\n')
  const { room, release } = files.hold({ path: 'raced' })
  type(room, 0, 'typed ')
  room.once('writing', () => fs.appendFileSync(at('raced'), 'c\n'))
  room.save()
  expect(read('raced')).toBe('typed a\nb\nc\n')
  release()
})

test('a file that is truncated and filled a moment later is never shown empty', async () => {
  fs.writeFileSync(at('slow'), 'one\n')
  const { room, release } = files.hold({ path: 'slow' })
  const shown: string[] = []
  room.shared.doc.on('update', () => shown.push(room.shared.doc.getText(roomText).toString()))
  fs.truncateSync(at('slow'))
  setTimeout(() => fs.writeFileSync(at('slow'), 'one\ntwo\n'), 100)
  await expect.poll(() => room.shared.text).toBe('one\ntwo\n')
  expect(shown).toEqual(['one\ntwo\n'])
  release()
})

test('the room follows a checkout that removes and brings back its folder, and keeps typing meanwhile', async () => {
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=Owner', '-c', 'user.email=owner@example.com', ...args], {
      cwd: at('repository'),
      stdio: 'pipe',
    })
  const path = 'repository/a földer/plan.txt'
  fs.mkdirSync(at('repository/a földer'), { recursive: true })
  git('init', '-b', 'empty')
  git('commit', '--allow-empty', '-m', 'Start')
  for (const branch of ['one', 'two']) {
    git('switch', '-c', branch)
    fs.writeFileSync(at(path), `title\n${branch}\n`)
    git('add', '.')
    git('commit', '-m', branch)
  }

  const { room, release } = files.hold({ path })
  git('checkout', 'one')
  await expect.poll(() => room.shared.text).toBe('title\none\n')
  git('checkout', 'empty')
  type(room, 0, 'my ')
  await expect.poll(() => room.state.type).toBe('missing')
  room.save()
  expect(fs.existsSync(at(path))).toBe(false)
  git('checkout', 'two')
  await expect.poll(() => read(path)).toBe('my title\ntwo\n')
  release()
})
