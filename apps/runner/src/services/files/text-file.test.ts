import fc from 'fast-check'
import { expect, test } from 'vitest'
import { decodeText, encodeText } from './text-file.ts'

const edited = (raw: string, edit: (text: string) => string) => {
  const file = decodeText(Buffer.from(raw))
  return encodeText(file, edit(file.text)).toString()
}

test.each([
  ['CRLF', 'a\r\nb\r\n', 'a\r\nB\r\nnew\r\n'],
  ['a BOM', '\uFEFFa\nb\n', '\uFEFFa\nB\nnew\n'],
  ['no final line end', 'a\nb', 'a\nB\nnew'],
  ['lone CRs', 'a\rb\r', 'a\rB\rnew\r'],
  ['mixed line ends', 'x\r\ny\r\na\nb\r\nz\n', 'x\r\ny\r\na\nB\r\nnew\r\nz\n'],
])('an edit keeps %s', (_, before, after) => {
  expect(edited(before, (text) => text.replace('b', 'B\nnew'))).toBe(after)
})

test('any file is written back byte for byte, and any edit of it reads back as it was made', () => {
  const raws = fc.string({ unit: fc.constantFrom('a', 'b ', 'é', '\n', '\r', '\r\n'), maxLength: 30 })
  const property = fc.property(fc.constantFrom('', '\uFEFF'), raws, raws, (bom, raw, other) => {
    expect(edited(bom + raw, (text) => text)).toBe(bom + raw)
    const { text } = decodeText(Buffer.from(other))
    expect(decodeText(Buffer.from(edited(bom + raw, () => text))).text).toBe(text)
  })
  fc.assert(property, { seed: 1, numRuns: 500 })
})
