import { expect, test } from 'vitest'
import { nameColor } from './name-color.ts'

test('a colour is darkened only if white cannot be read on it', () => {
  // #767676 is the lightest grey with a contrast of 4.5 against white.
  expect(['#767676', '#3e63dd', undefined].map(nameColor)).toEqual(['#767676', '#3e63dd', undefined])
  expect(['#777777', '#d6409f'].map(nameColor)).toEqual(['#747474', '#cc3c97'])
})
