import { expect, test } from 'vitest'
import { parseEnvironment, parsePorts } from './container-fields.ts'

test('ports', () => {
  expect(parsePorts(' 8080:80, 5432 ')).toEqual([
    { host: 8080, container: 80 },
    { host: 5432, container: 5432 },
  ])
  expect(parsePorts('')).toEqual([])
  expect(parsePorts('0.0.0.0:80:80')).toBeUndefined()
})

test('variables', () => {
  expect(parseEnvironment('A=b=c d\r\n\r\n EMPTY=')).toEqual({ A: 'b=c d', EMPTY: '' })
  expect(parseEnvironment('A=1\nB')).toBeUndefined()
})
