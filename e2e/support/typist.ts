import type { Locator } from '@playwright/test'
import { oneOf, type PRNG } from 'lib0/prng'
import { expect } from './page.ts'

export const editorOf = (node: Locator): Locator => node.getByRole('textbox', { name: /^Text of/ })

export async function typeAtEnd(node: Locator, text: string): Promise<void> {
  await editorOf(node).click()
  await node.page().keyboard.press('Control+End')
  await node.page().keyboard.type(text)
}

export function expectFileState(node: Locator, state: string): Promise<void> {
  return expect(node.locator('[data-file-state]')).toHaveText(state)
}

/** Most of the letters are shortcuts of the Canvas, so a key that misses the editor does harm. */
const keys = [...'abdefhilnorstv', ' ', ' ', ' ', 'Backspace']

/** A person who types on and on, wherever the caret is, and never looks up. */
export class Typist {
  /** What the keys so far add up to. */
  text = ''
  #count = 0
  #isTyping = true
  readonly #typing: Promise<void>

  constructor(
    readonly card: Locator,
    dice: PRNG,
  ) {
    this.#typing = this.#type(dice)
  }

  /** Resolves once this many more keys have been pressed. */
  async more(count: number): Promise<void> {
    const wanted = this.#count + count
    await expect.poll(() => this.#count, { intervals: [20] }).toBeGreaterThanOrEqual(wanted)
  }

  stop(): Promise<void> {
    this.#isTyping = false
    return this.#typing
  }

  async #type(dice: PRNG): Promise<void> {
    while (this.#isTyping) {
      const key = this.text === '' ? 'a' : oneOf(dice, keys)
      await this.card.page().keyboard.press(key, { delay: 60 })
      this.text = key === 'Backspace' ? this.text.slice(0, -1) : this.text + key
      this.#count++
    }
  }
}
