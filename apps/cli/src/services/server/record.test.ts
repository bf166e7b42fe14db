import { fileURLToPath } from 'node:url'
import { expect, test } from 'vitest'
import { readRecord } from './record.ts'

test('a record of version 1 opens', () => {
  expect(readRecord(fileURLToPath(new URL('fixtures/version-1', import.meta.url)))).toMatchObject({
    port: 4780,
    control: { port: 40123, secret: 'not-a-real-secret' },
  })
})
