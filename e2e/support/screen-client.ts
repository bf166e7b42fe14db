import { type ScreenItem, sendInput, watchScreen } from '@wireroom/protocol'
import type { Refusal } from '@wireroom/rules'
import xterm from '@xterm/headless'
import type { LiveClient } from './live-client.ts'

/** A person's view of a session: a terminal that copies the screen stream, as the page's does. */
export class ScreenClient {
  readonly terminal = new xterm.Terminal({ scrollback: 10_000, allowProposedApi: true })
  paints = 0
  /** Characters received. */
  received = 0
  /** What this terminal would have sent back, had it been shown a query. */
  answers = ''
  /** Who typed each marked line. */
  readonly marks: string[] = []
  #flowing = Promise.resolve()

  constructor(
    private readonly live: LiveClient,
    private readonly node: string,
  ) {
    this.terminal.onData((answer) => {
      this.answers += answer
    })
    void live.peer.watch(watchScreen, { node }, (item) => this.#show(item).then(() => this.#flowing))
  }

  /** Stops giving credit, as a frozen page does, until the function that it returns is called. */
  stall(): () => void {
    let resume = () => {}
    this.#flowing = new Promise((resolve) => {
      resume = resolve
    })
    return resume
  }

  type(data: string): Promise<Refusal | undefined> {
    return this.live.peer.call(sendInput, { node: this.node, data })
  }

  /** The visible rows, or the whole buffer. */
  text(view: 'screen' | 'all' = 'screen'): string {
    const { active } = this.terminal.buffer
    const rows = Array.from({ length: active.length }, (_, row) =>
      active.getLine(row)?.translateToString().trimEnd(),
    )
    return rows
      .slice(view === 'all' ? 0 : active.baseY)
      .join('\n')
      .trimEnd()
  }

  #show(item: ScreenItem): Promise<void> {
    const { terminal } = this
    if (item.type === 'mark') this.marks.push(item.by)
    if (item.type === 'paint') this.paints++
    terminal.write('', () => {
      if (item.type === 'paint') terminal.reset()
      if ('cols' in item) terminal.resize(item.cols, item.rows)
    })
    const data = 'data' in item ? item.data : ''
    this.received += data.length
    return new Promise((taken) => terminal.write(data, taken))
  }
}
