import { useEffect, useRef, useState } from 'react'

interface Draft {
  value: string
  onChange(text: string): void
  onBlur(): void
}

/**
 * A text setting while a person edits it. It is saved when they leave the field or close its popover, so that
 * half a word is never launched, and it follows other people's edits until they type.
 */
export function useDraft(saved: string, save: (text: string) => void): Draft {
  const [typed, setTyped] = useState<string>()
  const onBlur = () => {
    if (typed !== undefined && typed !== saved) save(typed)
    setTyped(undefined)
  }
  const latest = useRef(onBlur)
  useEffect(() => {
    latest.current = onBlur
  })
  useEffect(() => () => latest.current(), [])
  return { value: typed ?? saved, onChange: setTyped, onBlur }
}
