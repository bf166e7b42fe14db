// Everything that Wireroom itself types into an agent's terminal, a permission key aside.
import { setTimeout as sleep } from 'node:timers/promises'
import { isRefusal } from '@wireroom/rules'
import type { Ending } from '../../providers/provider.ts'
import type { Typist } from '../../sessions/arbiter.ts'
import { bracketed } from '../../sessions/escapes.ts'
import { envelope, oneLine } from './envelope.ts'
import type { Run } from './run.ts'

/** An Enter that comes sooner after a paste is taken for part of it. */
const afterPasteMs = 300
/** Two Escapes that come closer together are read as one key. */
const betweenKeysMs = 250
const enterPresses = 4
const keyShowsMs = 1000
const pasteShowsSeconds = 10
const confirmationSeconds = 60
const interruptSeconds = 10
/** A terminal in line mode drops what a line holds beyond 4,095 bytes. */
const longestLineBytes = 4000

export interface Prompt {
  from: Typist
  /** How the first line names the sender, such as `Coding Agent "Builder" (id k3f9)`. By default, by name. */
  sender?: string
  text: string
  /** Also types into a custom command whose state is unknown. That can be anything, a shell included. */
  blind?: boolean
}

/** Why a prompt cannot go in now. `reason` is a sentence for people. */
export interface Obstacle {
  code: 'external' | 'stopped' | 'starting' | 'working' | 'dialog' | 'draft' | 'unknown'
  reason: string
}

export type Delivery =
  /** Nothing was typed. Try again after a `change`. */
  | { outcome: 'waiting'; obstacle: Obstacle }
  /** If `typed`, it may yet arrive, so never send it again unasked. */
  | { outcome: 'failed'; reason: string; typed: boolean }
  /** The CLI's prompt hook has seen it. */
  | { outcome: 'delivered'; ended: Promise<Ending> }
  /** A `blind` prompt was typed, and no more can be known. */
  | { outcome: 'typed' }

const obstacles = {
  starting: 'It is starting.',
  working: 'It is working.',
  dialog: 'A dialog is open in its terminal.',
  draft: 'There is a half-written prompt in its terminal.',
  unknown: 'Wireroom cannot tell whether it is ready for a prompt.',
}
const obstacle = (code: keyof typeof obstacles): Obstacle => ({ code, reason: obstacles[code] })

/** After a failed turn the CLI is back at its input, so that is no obstacle. */
export function obstacleIn(run: Run, blind = false): Obstacle | undefined {
  const { state, tracker } = run
  if (state === 'needs-you') return obstacle('dialog')
  if (state === 'starting' || state === 'working') return obstacle(state)
  if (run.delivering) return obstacle('working')
  if (run.observable ? !tracker.sight.input : !blind) return obstacle('unknown')
  return tracker.sight.input === 'draft' ? obstacle('draft') : undefined
}

export async function deliver(run: Run, prompt: Prompt): Promise<Delivery> {
  const blocked = obstacleIn(run, prompt.blind)
  if (blocked) return { outcome: 'waiting', obstacle: blocked }
  run.delivering = true
  run.review()
  try {
    if (!(await inputIsFree(run))) return { outcome: 'waiting', obstacle: obstacle('draft') }
    return await typeAndConfirm(run, prompt)
  } finally {
    run.delivering = false
    run.review()
  }
}

/** A key that a person has just pressed is not on screen yet, so the input must be empty a while after it. */
async function inputIsFree(run: Run): Promise<boolean> {
  const { arbiter } = run.session
  const { lastKeys } = arbiter
  const unshownMs = lastKeys ? lastKeys.at + keyShowsMs - performance.now() : 0
  if (unshownMs > 0) await sleep(unshownMs)
  const { input, busy } = run.look()
  if (arbiter.lastKeys !== lastKeys || input !== 'empty' || busy || run.tracker.task !== undefined)
    return false
  arbiter.draft.clear()
  return true
}

async function typeAndConfirm(run: Run, { from, sender = from.name, text }: Prompt): Promise<Delivery> {
  const { session, provider } = run
  const failed = (reason: string, typed = true) => ({ outcome: 'failed', reason, typed }) as const
  const letter = envelope(sender, text, provider?.mention)
  const takesPastes = provider !== undefined || session.screen.terminal.modes.bracketedPasteMode
  const keys = takesPastes ? bracketed(letter.text) : oneLine(letter.text)
  if (!takesPastes && Buffer.byteLength(keys) > longestLineBytes) {
    return failed('Its program takes no pastes, so a prompt must fit one line of 4,000 bytes.', false)
  }

  let ended: Promise<Ending> | undefined
  const listen = (prompt: string, turn: Promise<Ending>) => {
    if (prompt.includes(letter.id)) ended = turn
  }
  run.on('prompt', listen)
  try {
    const sent = await session.arbiter.turn(from, async (send) => {
      send(keys)
      if (!(await until(run, pasteShowsSeconds, () => run.look().input === 'draft'))) return false
      for (let presses = 0; presses < enterPresses; presses++) {
        if (takesPastes) await sleep(afterPasteMs)
        // Enter would answer a dialog that has opened meanwhile.
        if (!(await until(run, 1, () => run.look().input === 'draft'))) return presses > 0
        const breaks = breaksAfter(run, letter.id)
        send('\r')
        // A busy Gemini CLI takes even a late Enter for part of the paste. Only that sight earns another.
        const broke = () => breaks >= 0 && breaksAfter(run, letter.id) > breaks
        await until(run, pasteShowsSeconds, () => !!ended || run.look().input === 'empty' || broke())
        if (ended || !broke()) break
      }
      return true
    })
    if (isRefusal(sent)) return { outcome: 'waiting', obstacle: obstacle('draft') }
    if (!sent) return failed('The text did not show in its input, so it was not sent. Check its terminal.')
    if (!run.observable) return { outcome: 'typed' }
    await until(run, confirmationSeconds, () => ended !== undefined)
    return ended
      ? { outcome: 'delivered', ended }
      : failed('It did not confirm the prompt. Check its terminal.')
  } finally {
    run.off('prompt', listen)
  }
}

/** How many rows the cursor is below the prompt's last line, or -1 unless that is a draft in the input. */
function breaksAfter(run: Run, id: string): number {
  const { screen } = run.session
  const row = screen.text().split('\n').findLastIndex((line) => line.includes(id))
  return row >= 0 && run.look().input === 'draft' ? screen.terminal.buffer.active.cursorY - row : -1
}

/** Resolves with whether it is at rest. It presses nothing in an agent that is at rest already. */
export async function interrupt(run: Run, by: Typist): Promise<boolean> {
  const { session, provider, tracker } = run
  const { arbiter } = session
  const atRest = () => tracker.task === undefined && !tracker.sight.busy && !run.delivering
  await until(run, interruptSeconds, () => !run.delivering)
  if (!run.observable) return false
  if (atRest()) return true

  // Until the screen shows the turn, the CLI would ignore the key or take it for another.
  if (provider)
    await until(run, interruptSeconds, () => tracker.sight.busy || !!tracker.sight.dialog || atRest())
  const { lastKeys } = arbiter
  const hadDraft = tracker.sight.input === 'draft'
  for (const key of provider?.interruptKeys ?? ['\x03']) {
    if (atRest()) break
    arbiter.send(by, key)
    await sleep(betweenKeysMs)
  }
  if (!(await until(run, interruptSeconds, atRest))) return false

  // A CLI may put the interrupted prompt back into its input, where it would hold up every later one.
  if (provider && !hadDraft && arbiter.lastKeys === lastKeys && run.look().input === 'draft') {
    arbiter.send(by, '\x03')
    await until(run, interruptSeconds, () => tracker.sight.input === 'empty')
  }
  return true
}

async function until(run: Run, seconds: number, holds: () => boolean): Promise<boolean> {
  const deadline = performance.now() + seconds * 1000
  while (!holds()) {
    if (run.session.exit || performance.now() > deadline) return false
    await sleep(25)
  }
  return true
}
