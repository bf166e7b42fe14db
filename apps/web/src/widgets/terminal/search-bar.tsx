import { ChevronDown, ChevronUp, X } from 'lucide-react'
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react'
import { IconButton, Input } from '../../ui/controls/index.ts'
import type { Theme } from '../../ui/state/theme.ts'
import type { Display } from './display.ts'
import { countMatches, type Matches } from './matches.ts'
import styles from './terminal.module.css'

const highlights = {
  light: { matchBackground: '#dfe2fa', activeMatchBackground: '#b4baf3' },
  dark: { matchBackground: '#33375c', activeMatchBackground: '#4f58b8' },
}
const noRuler = { matchOverviewRuler: '#0000', activeMatchColorOverviewRuler: '#0000' }

interface SearchBarProps {
  display: Display
  /** The screen's, which need not be the page's. */
  theme: Theme
  onClose(): void
}

export function SearchBar({ display, theme, onClose }: SearchBarProps): ReactNode {
  const { search, terminal, events } = display
  const [text, setText] = useState('')
  const field = useRef<HTMLInputElement>(null)
  const [{ count, position }, setMatches] = useState<Matches>({ count: 0 })
  const options = { decorations: { ...highlights[theme], ...noRuler } }
  // The newest output is at the bottom, so a search goes upwards.
  const older = (term = text) => search.findPrevious(term, options) && display.revealSelection()
  const newer = () => search.findNext(text, options) && display.revealSelection()

  useEffect(() => {
    const listener = search.onDidChangeResults(() =>
      setMatches(countMatches(terminal, field.current?.value ?? '')),
    )
    return () => {
      listener.dispose()
      search.clearDecorations()
    }
  }, [search, terminal])

  const searchAfresh = useEffectEvent(() => {
    search.clearDecorations()
    terminal.clearSelection()
    older()
  })
  // Matches keep the colours that they were found with.
  useEffect(() => searchAfresh(), [theme])
  // The scrollback is fetched as the search opens, and can come after the text was typed.
  useEffect(() => {
    const listener = () => searchAfresh()
    events.addEventListener('scrollback', listener)
    return () => events.removeEventListener('scrollback', listener)
  }, [events])

  const close = () => {
    onClose()
    terminal.clearSelection()
    terminal.focus()
  }
  const total = count.toLocaleString('en')
  const tally = position ? `${position.toLocaleString('en')} of ${total}` : `${total} found`

  return (
    <search className={styles.search}>
      <Input
        ref={field}
        autoFocus
        aria-label="Find in terminal"
        placeholder="Find"
        value={text}
        onChange={({ target }) => {
          setText(target.value)
          older(target.value)
        }}
        onKeyDown={(event) => {
          event.stopPropagation()
          if (event.key === 'Enter') event.shiftKey ? newer() : older()
          if (event.key === 'Escape') close()
        }}
      />
      <output>{text && tally}</output>
      <IconButton size="sm" icon={ChevronUp} label="Older match" shortcut="Enter" onClick={() => older()} />
      <IconButton size="sm" icon={ChevronDown} label="Newer match" shortcut="Shift+Enter" onClick={newer} />
      <IconButton size="sm" icon={X} label="Close search" shortcut="Esc" onClick={close} />
    </search>
  )
}
