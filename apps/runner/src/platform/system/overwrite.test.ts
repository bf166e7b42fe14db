import * as fs from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, expect, test, vi } from 'vitest'
import { putStaged, saveFile } from './overwrite.ts'

vi.mock('node:fs', { spy: true })

const folder = fs.mkdtempSync(join(tmpdir(), 'wireroom-'))
afterAll(() => fs.rmSync(folder, { recursive: true }))

test.each(['short', 'a good deal longer than it was'])('a save keeps the inode: %s', (text) => {
  const path = join(folder, 'kept')
  fs.writeFileSync(path, 'of middling length', { mode: 0o750 })
  const { ino, mode } = fs.statSync(path)
  expect(saveFile(path, fs.readFileSync(path), Buffer.from(text))).toBe(true)
  expect(fs.readFileSync(path, 'utf8')).toBe(text)
  expect(fs.statSync(path)).toMatchObject({ ino, mode })
  expect(fs.readdirSync(folder)).toEqual(['kept'])
})

test('a file that cannot be written in place is replaced whole, and never through a link', () => {
  const [staged = '', link = '', target = ''] = ['staged', 'link', 'target'].map((name) => join(folder, name))
  fs.writeFileSync(staged, 'new')
  fs.writeFileSync(target, 'other')
  fs.symlinkSync(target, link)
  putStaged(staged, link, true)
  expect([link, target].map((path) => fs.readFileSync(path, 'utf8'))).toEqual(['new', 'other'])
})

test('a save of a hard-linked file that runs out of room leaves both names as they were', async () => {
  const [path, twin] = [join(folder, 'linked'), join(folder, 'twin')]
  fs.writeFileSync(path, 'the old text')
  fs.linkSync(path, twin)
  const { writeSync } = await vi.importActual<typeof fs>('node:fs')
  vi.mocked(fs.writeSync)
    .mockImplementationOnce(writeSync)
    .mockImplementationOnce((descriptor, bytes) => {
      writeSync(descriptor, bytes, 0, 5, 0)
      throw new Error('ENOSPC')
    })
  expect(() => saveFile(path, fs.readFileSync(path), Buffer.from('A NEW AND LONGER TEXT'))).toThrow('ENOSPC')
  expect([path, twin].map((each) => fs.readFileSync(each, 'utf8'))).toEqual(['the old text', 'the old text'])
  expect(fs.statSync(path).nlink).toBe(2)
})

test.each(['short\n', 'a good deal longer than it was\n'])(
  'a line that is appended during a save follows it: %s',
  async (text) => {
    const path = join(folder, 'log')
    fs.writeFileSync(path, 'of middling length\nfirst\n')
    const { writeSync, appendFileSync } = await vi.importActual<typeof fs>('node:fs')
    vi.mocked(fs.writeSync).mockImplementationOnce((...write) => {
      const written = writeSync(...write)
      appendFileSync(path, 'second\n')
      return written
    })
    expect(saveFile(path, Buffer.from('of middling length\n'), Buffer.from(text))).toBe(true)
    expect(fs.readFileSync(path, 'utf8')).toBe(`${text}first\nsecond\n`)
  },
)
