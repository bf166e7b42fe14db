import type { Terminal } from '@xterm/xterm'
import { copyText } from '../../ui/controls/index.ts'

export interface KeyActions {
  search(): void
  /** Shift+Enter: a line break that sends nothing off. */
  newLine(): void
}

export const onApple = (): boolean => /Mac|iPhone|iPad/.test(navigator.platform)

/** The few keys that are the page's. All others reach the program. */
export function claimKeys(terminal: Terminal, { search, newLine }: KeyActions): void {
  const copy = () => {
    if (terminal.hasSelection()) copyText(terminal.getSelection())
    // So that the next Ctrl+C interrupts.
    terminal.clearSelection()
  }

  terminal.attachCustomKeyEventHandler((event) => {
    if (event.isComposing || event.altKey) return true
    const key = event.key.toLowerCase()
    const command = onApple() ? event.metaKey : event.ctrlKey
    // Left to the browser, whose paste event needs no permission and also comes on plain HTTP.
    if (command && key === 'v') return false

    let action: (() => void) | undefined
    if (key === 'enter' && event.shiftKey && !command) action = newLine
    if (command && key === 'c' && (event.shiftKey || terminal.hasSelection())) action = copy
    if (command && key === 'f' && (event.shiftKey || onApple())) action = search
    if (!action) return true
    event.preventDefault()
    event.stopPropagation()
    if (event.type === 'keydown') action()
    return false
  })
}
