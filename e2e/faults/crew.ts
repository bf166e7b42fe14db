// People and agents who keep working whatever happens, and remember what they were told.
import { setTimeout as sleep } from 'node:timers/promises'
import * as Y from 'yjs'
import { AgentClient, type Json } from '../support/agent-client.ts'
import { type DocumentClient, openDocument } from '../support/document-client.ts'
import { type Stage, unlimited } from './stage.ts'

const jobs = ['draws', 'posts', 'builds', 'notes', 'sends', 'reads', 'prompts', 'schedules'] as const
export type Job = (typeof jobs)[number]

/** Between one piece of work and the next. After a failure it is longer, which leaves room for a restart. */
const restMs = { done: 80, failed: 400 }

/** Each piece of work has a name of its own, such as `builds-12`, which is in all that it makes. */
export class Crew {
  /** The work that was answered as done, or shown as saved. */
  readonly done = Object.fromEntries(jobs.map((job) => [job, []])) as unknown as Record<Job, string[]>
  /** The batches that were refused with the word that nothing had changed. */
  readonly undone: string[] = []
  /** What `messages_read` gave, in order. `undefined` stands for a call whose answer never came. */
  readonly heard: (string | undefined)[] = []
  readonly people: DocumentClient[] = []
  readonly #agents = new Map<string, { endpoint: AgentClient['endpoint']; client?: AgentClient }>()
  readonly #loops: Promise<void>[] = []
  readonly #dismissed = new AbortController()
  #pad = ''
  #padded = 0

  constructor(private readonly stage: Stage) {}

  async start(): Promise<void> {
    const { sync, ids } = this.stage
    for (const agent of [ids.Builder, ids.Reader])
      this.#agents.set(agent, { endpoint: await sync.api(`POST W/nodes/${agent}/mcp`, {}) })
    this.people.push(await openDocument(sync), await openDocument(sync))
    this.#loops.push(...jobs.map((job) => this.#keepAt(job)))
  }

  /** Resolves once the work in hand is over. */
  async stop(): Promise<void> {
    this.#dismissed.abort()
    await Promise.all(this.#loops)
  }

  async close(): Promise<void> {
    this.#dismissed.abort()
    for (const person of this.people) person.close()
    await Promise.all([...this.#agents.values()].map(({ client }) => client?.close()))
  }

  async #keepAt(job: Job): Promise<void> {
    for (let count = 0; !this.#dismissed.signal.aborted; count++) {
      const name = `${job}-${count}`
      const answer = await this[job](name).catch(() => undefined)
      if (answer && !answer.error) this.done[job].push(name)
      else if (/nothing (changed|was done)/i.test(answer?.error.message)) this.undone.push(name)
      await sleep(answer && !answer.error ? restMs.done : restMs.failed)
    }
  }

  /** From a page that is closed once it says "saved", or never does: nothing of it can sync again later. */
  private async draws(name: string): Promise<Json> {
    const page = await openDocument(this.stage.sync)
    const fields = { kind: 'note', label: name, box: { x: 0, y: -1000, w: 320, h: 260 } }
    page.doc.getMap('nodes').set(name, new Y.Map(Object.entries(fields)))
    // Those who stay also edit, online or not.
    for (const { doc } of this.people) doc.getMap('annotations').set(`mark:${doc.clientID}`, name)
    return Promise.race([page.saved().then(() => ({})), page.dropped]).finally(page.close)
  }

  private async posts(name: string): Promise<Json> {
    const ops = threePartBatch(name, this.stage.ids.Reader)
    return (await this.stage.sync.request('POST W/batch', { ops })).body
  }

  /** With a key, so it is sent again until it is answered. */
  private async builds(name: string): Promise<Json> {
    const { Builder } = this.stage.ids
    for (;;) {
      const batch = { ops: threePartBatch(name, Builder), key: name }
      const answer = await this.call(Builder, 'canvas_apply', batch).catch(() => undefined)
      if (answer?.refs && this.#padded++ % 10 === 0) this.#pad = answer.refs.note
      if (answer?.refs || this.#dismissed.signal.aborted) return answer?.refs
      await sleep(restMs.failed)
    }
  }

  private notes(name: string): Promise<Json> {
    return this.call(this.stage.ids.Builder, 'note_write', { node: this.#pad, text: name })
  }

  private sends(name: string): Promise<Json> {
    const { Builder, Reader } = this.stage.ids
    return this.call(Builder, 'message_send', { to: Reader, text: name })
  }

  async reads(): Promise<Json> {
    const answer = await this.call(this.stage.ids.Reader, 'messages_read', {}).catch(() => undefined)
    this.heard.push(...(answer ? (answer.messages ?? []).map(({ text }: Json) => text) : [undefined]))
    return answer
  }

  /** One at a time, because typing is slower than asking. */
  private async prompts(name: string): Promise<Json> {
    const { sync, ids } = this.stage
    const { messages } = await sync.api(`GET W/messages?agent=${ids.Listener}`)
    if (messages.some(({ state }: Json) => state === 'queued')) return undefined
    return sync.api(`POST W/nodes/${ids.Listener}/prompt`, { text: name })
  }

  /** Each fires once, by the clock. */
  private async schedules(name: string): Promise<Json> {
    const { sync, ids } = this.stage
    await sleep(400)
    const at = new Date(Date.now() + 1500).toISOString()
    const config = { payload: `${unlimited}; echo ${name} >> fired.log`, at, paused: false }
    return sync.batch(
      { op: 'create', ref: 'it', kind: 'schedule', label: name, config },
      { op: 'connect', a: '$it', b: ids.Shell },
    )
  }

  /** A call that breaks ends its MCP session, and the next makes another. */
  async call(agent: string, tool: string, args: object): Promise<Json> {
    const seat = this.#agents.get(agent)
    if (!seat) throw new Error(`${agent} is not one of the crew.`)
    seat.client ??= await AgentClient.connect(seat.endpoint)
    const { client } = seat
    try {
      return await client.finish(client.call(tool, args))
    } catch (error) {
      if (seat.client === client) seat.client = undefined
      await client.close()
      throw error
    }
  }
}

/** A Specification with its file, a note, and their wires. */
function threePartBatch(name: string, agent: string): object[] {
  return [
    { op: 'create', ref: 'spec', kind: 'spec', label: name, config: { body: `# ${name}\n` } },
    { op: 'create', ref: 'note', kind: 'note', label: name },
    { op: 'connect', a: '$spec', b: agent },
    { op: 'connect', a: '$note', b: agent },
  ]
}
