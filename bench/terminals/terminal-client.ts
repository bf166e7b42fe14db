// One face for a viewer of Wireroom, ttyd or tmux, so that each costs the measuring process the same.
import xterm from '@xterm/headless'

export const prompt = 'ready$ '
export const grid = { cols: 120, rows: 40 }

const patienceMs = 120_000

/** `raw` only searches what arrives. `parsing` first puts it through xterm, as a page must. `stalled` stops taking it. */
export type Manner = 'raw' | 'parsing' | 'stalled'

export interface Client {
  type(keys: string): void
  /** Resolves when output that comes after this call holds the text. */
  sees(text: string): Promise<void>
  /** How many characters the terminal has taken from its program, where the server tells. */
  taken?(): number
  close(): unknown
}

/** The reading half of a client. `receive` calls `done` once it has dealt with the output. */
export function reader(manner: Manner) {
  const terminal = manner === 'parsing' ? new xterm.Terminal({ ...grid, scrollback: 10_000 }) : undefined
  let wanted: { text: string; found(): void } | undefined
  let recent = ''

  function search(data: string): void {
    recent = recent.slice(-200) + data
    if (wanted && recent.includes(wanted.text)) wanted.found()
  }

  return {
    receive(data: string, done?: () => void): void {
      const finish = () => {
        search(data)
        done?.()
      }
      if (terminal) terminal.write(data, finish)
      else finish()
    },
    sees: (text: string) =>
      new Promise<void>((resolve, reject) => {
        const giveUp = () =>
          reject(
            new Error(`"${text}" never came. The output ended in ${JSON.stringify(recent.slice(-200))}.`),
          )
        const timer = setTimeout(giveUp, patienceMs)
        recent = ''
        wanted = { text, found: () => resolve(clearTimeout(timer)) }
      }),
  }
}

/** Types the keys, and resolves when the text comes back. */
export function exchange(client: Client, keys: string, text: string): Promise<void> {
  const seen = client.sees(text)
  client.type(keys)
  return seen
}
