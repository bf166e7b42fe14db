import fc from 'fast-check'
import { expect, test } from 'vitest'
import { nearest } from './nearest.ts'

const programs = [
  (text: string) => text.replace(/^/gm, '  '),
  (text: string) => `a line from a program\n${text}and a last one\n`,
  (text: string) => text.replace('- one\n', ''),
  (text: string) => text.replace('two', 'a new word'),
]

test('the save that a program read is found, whatever was typed and erased since', () => {
  const save = fc.array(fc.constantFrom('a', 'n', 'e', ' ', 'Backspace'), { minLength: 1, maxLength: 4 })
  const saves = fc.array(save, { minLength: 1, maxLength: 12 })
  const property = fc.property(saves, fc.nat(), fc.constantFrom(...programs), (typing, pick, program) => {
    let typed = ''
    const texts = typing.map((keys) => {
      for (const key of keys) typed = key === 'Backspace' ? typed.slice(0, -1) : typed + key
      return `- one\n- Owner:${typed}\n- two\n`
    })
    const read = texts[pick % texts.length] ?? ''
    expect(texts[nearest(texts, program(read))]).toBe(read)
  })
  fc.assert(property, { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 500) })
})
