import { sendInput, watchScreen } from '@wireroom/protocol'
import xterm from '@xterm/headless'
import { expect } from 'vitest'
import type { LiveClient } from './live-client.ts'
import type { Wireroom } from './wireroom.ts'

/** Real CLIs start slowly on a busy machine. */
const patience = { timeout: 80_000, interval: 100 }

/** A person at one agent: its card, its terminal and the API. */
export class AgentDriver {
  constructor(
    readonly wireroom: Wireroom,
    readonly live: LiveClient,
    readonly id: string,
  ) {}

  get summary() {
    return this.live.statuses.get(this.id)?.summary
  }

  get inbox() {
    return this.live.openItems().filter(({ nodes }) => nodes[0] === this.id)
  }

  async screen(): Promise<string> {
    const watching = new AbortController()
    const paint = await new Promise<{ data: string; cols: number; rows: number }>((resolve) => {
      const params = { node: this.id, scrollback: 0 }
      void this.live.peer.watch(watchScreen, params, (item) => item.type === 'paint' && resolve(item), {
        signal: watching.signal,
      })
    })
    watching.abort()
    const terminal = new xterm.Terminal({ cols: paint.cols, rows: paint.rows, allowProposedApi: true })
    await new Promise<void>((resolve) => terminal.write(paint.data, resolve))
    const { active } = terminal.buffer
    return Array.from({ length: active.length }, (_, y) => active.getLine(y)?.translateToString(true)).join(
      '\n',
    )
  }

  async press(data: string): Promise<void> {
    expect(await this.live.peer.call(sendInput, { node: this.id, data })).toBeUndefined()
  }

  async shows(text: string | RegExp): Promise<void> {
    await expect.poll(() => this.screen(), patience).toMatch(text)
  }

  /** Waits for a state. A failure shows the terminal, which is where the cause is. */
  async is(state: string, detail?: string): Promise<void> {
    const wanted = { state, ...(detail && { detail: expect.stringContaining(detail) }) }
    try {
      await expect.poll(() => this.summary, patience).toMatchObject(wanted)
    } catch (cause) {
      throw new Error(`It is ${JSON.stringify(this.summary)}, not ${state}:\n${await this.screen()}`, {
        cause,
      })
    }
  }

  act(action: string, body: object = {}) {
    return this.wireroom.request(`POST W/nodes/${this.id}/${action}`, body)
  }

  async prompt(text: string): Promise<void> {
    const { status, body } = await this.act('prompt', { text })
    if (status >= 300)
      throw new Error(`The prompt was refused: ${body.error.message}\n${await this.screen()}`)
  }

  /** Prompts it, and waits until that turn is over. */
  async turn(text: string): Promise<void> {
    await this.prompt(text)
    await this.is('idle', text.slice(0, 12))
  }

  /** What the log says of the agent's own deeds of one kind, newest first. */
  async log(action: string) {
    return (await this.wireroom.activity()).filter(
      (event) => event.actor.id === this.id && event.action === action,
    )
  }
}
