import { type RefObject, useEffect } from 'react'

/**
 * Keeps what is typed in a card while its editor or terminal is still loading, and types it there once that takes
 * the focus. Otherwise a command would arrive without its first letters.
 */
export function useTypeAhead(ref: RefObject<HTMLElement | null>, enabled: boolean): void {
  useEffect(() => {
    const body = ref.current
    if (!body || !enabled) return
    let typed: string[] = []
    function keep({ target, key, ctrlKey, metaKey }: KeyboardEvent) {
      if (target !== body || ctrlKey || metaKey) return
      if (key === 'Backspace') typed.pop()
      else if (key === 'Enter') typed.push('\n')
      else if ([...key].length === 1) typed.push(key)
    }
    function handOver({ target }: FocusEvent) {
      if (!(target instanceof Element && target.matches('textarea, [contenteditable]'))) return
      const text = typed.join('')
      typed = []
      // Whatever took the focus must first finish setting itself up.
      if (text) queueMicrotask(() => document.execCommand('insertText', false, text))
    }
    const aborter = new AbortController()
    body.addEventListener('keydown', keep, { signal: aborter.signal })
    body.addEventListener('focusin', handOver, { signal: aborter.signal })
    return () => aborter.abort()
  }, [ref, enabled])
}
