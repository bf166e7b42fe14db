import { hostname } from 'node:os'
import { expect, test } from 'vitest'
import { Site } from './site.ts'

test("only a server that listens everywhere answers to the machine's name", () => {
  const host = `${hostname().toUpperCase()}.local:4780`
  const everywhere = new Site({ host: '0.0.0.0' }, 4780, 'id')
  expect(everywhere.check(host, `http://${host.toLowerCase()}`)).toBeUndefined()
  expect(everywhere.check('elsewhere.example:4780')?.code).toBe('forbidden')
  expect(everywhere.localUrl).toBe('http://127.0.0.1:4780')
  expect(new Site({ host: '127.0.0.1' }, 4780, 'id').check(host)?.code).toBe('forbidden')
})

test('an IPv6 address is bracketed', () => {
  const site = new Site({ host: '::1' }, 4780, 'id')
  expect([site.url, site.check('[::1]:4780', site.url)]).toEqual(['http://[::1]:4780', undefined])
})
