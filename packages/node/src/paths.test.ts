import { expect, test } from 'vitest'
import { isInside } from './paths.ts'

test.for([
  ['/shop', '/shop', true],
  ['/shop/src/cart.js', '/shop', true],
  ['/shop/..cache', '/shop/', true],
  ['/shop', '/', true],
  ['/shop-data', '/shop', false],
  ['/', '/shop', false],
] as const)('whether %s is inside %s: %s', ([path, folder, inside]) => {
  expect(isInside(path, folder)).toBe(inside)
})
