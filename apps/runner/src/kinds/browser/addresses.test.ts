import { networkInterfaces } from 'node:os'
import { expect, test } from 'vitest'
import { admit, parseAddress } from './addresses.ts'

test.each([
  ['localhost:3000/cart?a=1', 'http://localhost:3000/cart?a=1'],
  [' shop.localhost ', 'http://shop.localhost/'],
  ['127.0.0.1', 'http://127.0.0.1/'],
  ['[::1]:8080', 'http://[::1]:8080/'],
  ['example.com/a:1', 'https://example.com/a:1'],
  ['HTTP://Example.com', 'http://example.com/'],
])('%s is %s', (typed, href) => expect(parseAddress(typed)).toMatchObject({ href }))

test.each([
  'file:///a',
  'javascript:alert(1)',
  'data:text/html,a',
  'view-source:http://a',
  'chrome://version',
])('%s is refused', (typed) => expect(parseAddress(typed)).toMatchObject({ code: 'forbidden' }))

test.each(['', 'two words', '/cart'])('"%s" is no address', (typed) =>
  expect(parseAddress(typed)).toMatchObject({ code: 'invalid' }),
)

// Nothing here connects, or asks a name server.
test("Wireroom's port is closed at every address of this machine, and at no other", async () => {
  const own = [{ host: '127.0.0.1', port: 4100 }]
  const interfaces = Object.values(networkInterfaces()).flatMap((each) => each.map(({ address }) => address))
  const spellings = ['localhost', 'A.LocalHost.', '127.9.9.9', '0.0.0.0', '::', '::1', '::ffff:7f00:1']
  for (const host of [...spellings, ...interfaces]) {
    expect(await admit({ host, port: 4100 }, own), host).toMatchObject({ code: 'forbidden' })
    expect(await admit({ host, port: 4101 }, own), host).toBeInstanceOf(Array)
  }
  const elsewhere = { host: '203.0.113.7', port: 4100 }
  expect(await admit(elsewhere, own)).toEqual([{ address: '203.0.113.7', family: 4 }])
  expect(await admit(elsewhere, [elsewhere])).toMatchObject({ code: 'forbidden' })
})
