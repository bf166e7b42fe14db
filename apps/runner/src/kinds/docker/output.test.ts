import { Readable } from 'node:stream'
import { expect, test } from 'vitest'
import { charactersKept, Tail, textOf } from './output.ts'

function frame(text: string): Buffer {
  const header = Buffer.from([1, 0, 0, 0, 0, 0, 0, 0])
  header.writeUInt32BE(Buffer.byteLength(text), 4)
  return Buffer.concat([header, Buffer.from(text)])
}

async function read(chunks: Buffer[], framed = true): Promise<string> {
  return (await Readable.from(textOf(Readable.from(chunks), framed)).toArray()).join('')
}

test('frames give the same text wherever the stream is cut', async () => {
  const bytes = Buffer.concat(['café\n', '', '日本語 🙂\n', 'end'].map(frame))
  for (let cut = 0; cut <= bytes.length; cut++)
    expect(await read([bytes.subarray(0, cut), bytes.subarray(cut)])).toBe('café\n日本語 🙂\nend')
  expect(await read([...bytes].map((byte) => Buffer.of(byte)))).toBe('café\n日本語 🙂\nend')
})

test("a terminal's output has no frames", async () => {
  expect(await read([Buffer.from('plain text here')], false)).toBe('plain text here')
})

test('one chunk may hold very many frames', async () => {
  expect(await read([Buffer.concat(Array(20_000).fill(frame('y\n')))])).toBe('y\n'.repeat(20_000))
})

test('a tail keeps the end, and says that there was more', () => {
  const tail = new Tail()
  for (let count = 0; count < 5; count++) tail.add(`${count}`.repeat(charactersKept - 1))
  expect(tail.printed()).toEqual({ output: `3${'4'.repeat(charactersKept - 1)}`, limited: true })
})
