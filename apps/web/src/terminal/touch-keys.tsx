import type { Terminal } from '@xterm/xterm'
import { Button } from '../controls/index.ts'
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

/** The keys that a phone's keyboard lacks. Only shown on a touch screen. */
export function TouchKeys({ terminal }: { terminal: Terminal }) {
  const press = (key: string) =>
    terminal.input(terminal.modes.applicationCursorKeysMode ? key.replace('[', 'O') : key)
  return (
    <div className={styles.keys}>
      {keys.map(([label, key]) => (
        // The focus stays in the terminal, or the phone's keyboard would close.
        <Button key={label} onMouseDown={(event) => event.preventDefault()} onClick={() => press(key)}>
          {label}
        </Button>
      ))}
    </div>
  )
}
