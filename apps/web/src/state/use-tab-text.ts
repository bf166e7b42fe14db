import { useState } from 'react'

/** A person's own draft. It is kept for the browser tab, since a card's body goes when it leaves the screen. */
export function useTabText(name: string): [string, (text: string) => void] {
  const key = `wireroom.draft.${name}`
  const [text, setText] = useState(() => sessionStorage.getItem(key) ?? '')
  const keep = (next: string) => {
    setText(next)
    sessionStorage.setItem(key, next)
  }
  return [text, keep]
}
