import { setTimeout as sleep } from 'node:timers/promises'
import type { ScreenItem, Sink, TypedMark } from '@wireroom/protocol'
import { withoutQueries } from './escapes.ts'
import type { Screen } from './screen.ts'

/** Less output than this, such as a key's echo, is sent at once. More waits `gatherMs` for what follows. */
const promptChars = 512
const gatherMs = 8
/** More than this in one gathering scrolls by faster than anyone reads or any page draws. */
const floodChars = 64 * 1024
/** While a viewer is behind, it gets the visible rows this often, and as soon as the output pauses. */
const frameMs = 50
/** It is given the scrollback, and follows again, once the output has been a trickle for this long. */
const calmMs = 200
const trickleChars = 2048
/** For this long after Ctrl+C, the prompt does not wait with the last of the output. */
const interruptMs = 50
const pieceChars = 256 * 1024

export interface Viewing {
  sink: Sink<ScreenItem>
  signal: AbortSignal
  scrollback: number
  session(): string | undefined
}

/** Copies a screen to one viewer. It holds nothing for a viewer that is behind, and the program never waits. */
export function showScreen(screen: Screen, { sink, signal, scrollback, session }: Viewing): void {
  let gathered = ''
  let timer: NodeJS.Timeout | undefined
  /** Output is being skipped. */
  let behind = false
  /** Some was skipped, so the viewer's scrollback is wrong until things are calm. */
  let catchingUp = false
  let interruptedAt = Number.NEGATIVE_INFINITY

  function paint(lines: number): void {
    const { data, marks, partial } = screen.snapshot(lines)
    const { offset, grid } = screen
    gathered = ''
    const [first = '', ...rest] = pieces(data)
    sink.send({ type: 'paint', offset, session: session(), data: first, partial, ...grid })
    for (const data of rest) sink.send({ type: 'output', offset, data })
    for (const mark of marks) sink.send({ type: 'mark', ...mark })
  }

  function flush(): void {
    clearTimeout(timer)
    timer = undefined
    if (gathered) sink.send({ type: 'output', offset: screen.offset, data: withoutQueries(gathered) })
    gathered = ''
  }

  async function catchUp(): Promise<void> {
    behind = true
    gathered = ''
    if (catchingUp) return
    catchingUp = true
    let painted = { offset: 0, at: performance.now() }
    for (let [seen, busyAt] = [0, painted.at]; ; seen = screen.offset) {
      await sleep(gatherMs)
      await sink.room()
      if (signal.aborted) return
      const [now, { offset }] = [performance.now(), screen]
      if (offset - seen > trickleChars) busyAt = now
      else if (now - busyAt > calmMs) break
      if (!behind || offset === painted.offset || (busyAt === now && now - painted.at < frameMs)) continue
      paint(0)
      painted = { offset, at: now }
    }
    paint(scrollback)
    behind = catchingUp = false
  }

  /** The flood is probably over. The rows are drawn while the program ends, and its prompt then comes at once. */
  function onInterrupt(): void {
    interruptedAt = performance.now()
    if (!behind || !sink.hasRoom) return
    paint(0)
    behind = false
  }

  function onOutput(text: string): void {
    if (behind) return
    gathered += text
    if (!sink.hasRoom || gathered.length > floodChars) void catchUp()
    else if (text.length < promptChars && (!timer || performance.now() - interruptedAt < interruptMs)) flush()
    else timer ??= setTimeout(flush, gatherMs)
  }

  const inOrder = (item: ScreenItem) => {
    if (behind) return
    if (!sink.hasRoom) return void catchUp()
    flush()
    sink.send(item)
  }
  const onResize = () => inOrder({ type: 'resize', ...screen.grid })
  const onMark = (mark: TypedMark) => inOrder({ type: 'mark', ...mark })

  paint(scrollback)
  screen.on('output', onOutput).on('resize', onResize).on('mark', onMark).on('interrupt', onInterrupt)
  signal.addEventListener('abort', () => {
    clearTimeout(timer)
    screen.off('output', onOutput).off('resize', onResize).off('mark', onMark).off('interrupt', onInterrupt)
  })
}

/** A full scrollback can be larger than a frame may be. No piece ends inside a surrogate pair. */
function pieces(text: string): string[] {
  const all: string[] = []
  for (let start = 0; start < text.length; ) {
    const splitsPair = (text.codePointAt(start + pieceChars - 1) ?? 0) > 0xffff
    const end = start + pieceChars + (splitsPair ? 1 : 0)
    all.push(text.slice(start, end))
    start = end
  }
  return all
}
