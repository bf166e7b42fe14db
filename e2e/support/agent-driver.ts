import { expect, vi } from 'vitest'
import type { LiveClient } from './live-client.ts'
import { ScreenClient } from './screen-client.ts'
import type { Wireroom } from './wireroom.ts'

/** Real CLIs start slowly on a busy machine. */
const patience = { timeout: 35_000, interval: 100 }

/** A person at one agent: its card, its terminal and the API. */
export class AgentDriver {
  readonly screen: ScreenClient

  constructor(
    readonly wireroom: Wireroom,
    readonly live: LiveClient,
    readonly id: string,
  ) {
    this.screen = new ScreenClient(live, id)
  }

  get summary() {
    return this.live.statuses.get(this.id)?.summary
  }

  get inbox() {
    return this.live.openItems().filter(({ nodes }) => nodes[0] === this.id)
  }

  async press(data: string): Promise<void> {
    expect(await this.screen.type(data)).toBeUndefined()
  }

  async shows(text: string | RegExp): Promise<void> {
    await vi.waitFor(() => expect(this.screen.text()).toMatch(text), patience)
  }

  /** Waits for a state. A failure shows the terminal, which is where the cause is. */
  async is(state: string, detail?: string): Promise<void> {
    const wanted = { state, ...(detail && { detail: expect.stringContaining(detail) }) }
    try {
      await vi.waitFor(() => expect(this.summary).toMatchObject(wanted), patience)
    } catch (cause) {
      throw new Error(`It is ${JSON.stringify(this.summary)}, not ${state}:\n${this.screen.text()}`, {
        cause,
      })
    }
  }

  act(action: string, body: object = {}) {
    return this.wireroom.request(`POST W/nodes/${this.id}/${action}`, body)
  }

  async prompt(text: string): Promise<void> {
    const { status, body } = await this.act('prompt', { text })
    if (status >= 300) throw new Error(`The prompt was refused: ${body.error.message}\n${this.screen.text()}`)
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
