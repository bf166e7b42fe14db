import { expect, test } from 'vitest'
import { parseAddress } from './addresses.ts'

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
