import { useEffect, useRef, useState } from 'react'
import type { KeptDraft } from './use-kept-draft.ts'

interface Draft {
  value: string
  onChange(text: string): void
  onBlur(): void
}

/**
 * A text setting while a person edits it. It is saved when they leave the field or close its popover, so that
 * half a word is never launched, and it follows other people's edits until they type. With `kept`, what
 * they typed also outlasts a reload.
 */
export function useDraft(saved: string, save: (text: string) => void, kept?: KeptDraft): Draft {
  const [own, setOwn] = useState<string>()
  const typed = kept ? kept.text : own
  const onBlur = () => {
    if (typed !== undefined && typed !== saved) save(typed)
    setOwn(undefined)
    kept?.discard()
  }
  const latest = useRef(onBlur)
  useEffect(() => {
    latest.current = onBlur
  })
  useEffect(() => () => latest.current(), [])
  return { value: typed ?? saved, onChange: kept?.keep ?? setOwn, onBlur }
}
