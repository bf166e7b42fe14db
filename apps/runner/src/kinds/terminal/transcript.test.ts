import { expect, test } from 'vitest'
import { Transcript } from './transcript.ts'

test('of huge output, the start and the end are kept, and the gap is counted', () => {
  const transcript = new Transcript('key')
  transcript.add('typed\r\n\x1b]133;C;key\x07first\r\n')
  for (let count = 0; count < 1000; count++) transcript.add('x'.repeat(4000))
  transcript.add('last\x1b]133;D;key;0\x07prompt')

  const [first, head = '', gap = '', tail = ''] = transcript.text().split('\n')
  expect([first, tail.slice(-5)]).toEqual(['first', 'xlast'])
  expect(head.length + tail.length).toBeLessThan(2_010_000)
  expect(head.length + Number(gap.replace(/\D/g, '')) + tail.length).toBe(4_000_004)
})
