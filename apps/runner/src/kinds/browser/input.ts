import type { PageInput } from '@wireroom/protocol'
import type { Page } from 'playwright-core'

/** Presses a key or a chord, such as `Shift+Tab`. */
export async function press({ keyboard }: Page, chord: string): Promise<void> {
  try {
    await keyboard.press(chord)
  } catch (error) {
    // An unknown key leaves its modifiers held.
    for (const modifier of ['Shift', 'Control', 'Alt', 'Meta']) await keyboard.up(modifier)
    throw error
  }
}

/** Replays a person's mouse and keys, in order, until `signal` aborts. */
export async function replay(page: Page, inputs: PageInput[], signal: AbortSignal): Promise<void> {
  const { mouse, keyboard } = page
  for (const input of inputs) {
    if (signal.aborted) return
    // A keyboard has keys that Playwright has no name for.
    if (input.type === 'key') await press(page, input.key).catch(() => {})
    // One character is a keystroke, which pages listen for. More is a paste.
    else if (input.type === 'text')
      await keyboard[input.text.length === 1 ? 'type' : 'insertText'](input.text)
    else {
      await mouse.move(input.x, input.y)
      if (input.type === 'wheel') await mouse.wheel(input.deltaX, input.deltaY)
      else if (input.type !== 'move')
        await mouse[input.type]({ button: input.button, clickCount: input.clickCount })
    }
  }
}
