import type { Terminal } from '@xterm/xterm'
import { type MouseEvent, type ReactNode, useRef } from 'react'
import { Button } from '../../ui/controls/index.ts'
import styles from './terminal.module.css'

const keys = [
  ['Esc', '\x1b'],
  ['Tab', '\t'],
  ['^C', '\x03'],
  ['←', '\x1b[D'],
  ['↑', '\x1b[A'],
  ['↓', '\x1b[B'],
  ['→', '\x1b[C'],
  ['Enter', '\r'],
] as const

interface TouchKeysProps {
  terminal: Terminal
  /** Whether Ctrl is down for the next key, from this row or from the phone's own keyboard. */
  ctrl: boolean
  onCtrl(down: boolean): void
}

/** The focus stays in the terminal, or the phone's keyboard would close. */
const keepFocus = (event: MouseEvent) => event.preventDefault()

/** The keys that a phone's keyboard lacks. Only shown on a touch screen. */
export function TouchKeys({ terminal, ctrl, onCtrl }: TouchKeysProps): ReactNode {
  const press = (key: string) =>
    terminal.input(terminal.modes.applicationCursorKeysMode ? key.replace('[', 'O') : key)
  // The tap that enters the card brings up this row, and its click then lands on whichever key is under the finger.
  const isPressedHere = useRef(false)
  function ignoreStrayClick(event: MouseEvent): void {
    const isByKeyboard = event.detail === 0
    if (!isPressedHere.current && !isByKeyboard) event.stopPropagation()
    isPressedHere.current = false
  }
  return (
    <div
      className={styles.keys}
      onPointerDownCapture={() => {
        isPressedHere.current = true
      }}
      onClickCapture={ignoreStrayClick}
    >
      <Button
        variant={ctrl ? 'primary' : 'default'}
        aria-pressed={ctrl}
        onMouseDown={keepFocus}
        onClick={() => onCtrl(!ctrl)}
      >
        Ctrl
      </Button>
      {keys.map(([label, key]) => (
        <Button key={label} onMouseDown={keepFocus} onClick={() => press(key)}>
          {label}
        </Button>
      ))}
    </div>
  )
}

/** What the key sends with Ctrl held. A key that has no such form is sent as it is. */
export function withCtrl(key: string): string {
  if (/^[@-_a-z ]$/.test(key)) return String.fromCharCode(key.charCodeAt(0) & 0x1f)
  const isArrow = key.startsWith('\x1b') && /^[[O][A-D]$/.test(key.slice(1))
  return isArrow ? `\x1b[1;5${key.at(-1)}` : key
}
