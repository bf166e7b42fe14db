import { randomInt } from 'node:crypto'
import type { RoomNews, SeatedCursor, Sink } from '@wireroom/protocol'
import type { Person } from '@wireroom/rules'
import * as Y from 'yjs'
import type { Room } from './room.ts'

type Topic = 'joined' | 'state' | 'saved' | 'cursors'

/** One page in one room. A page that falls behind is owed only the latest of everything, never a backlog. */
export class Seat {
  /** Random, so that a page cannot take a seat of the runner's last run for its own. */
  readonly id = randomInt(2 ** 47)
  cursor: SeatedCursor['cursor'] | null = null
  readonly #owed = new Set<Topic>()
  /** Undefined while the page is behind: it then gets all that came after `#sentUpTo`, in one update. */
  #updates: Uint8Array[] | undefined
  #sentUpTo: Uint8Array | undefined
  #waiting = false

  constructor(
    readonly room: Room,
    readonly person: Person,
    private readonly sink: Sink<RoomNews>,
    private readonly others: (seat: Seat) => Seat[],
    private readonly signal: AbortSignal,
  ) {
    const onState = () => this.owe('state')
    const onSaved = () => this.owe('saved')
    const onUpdate = (update: Uint8Array, origin: unknown) => {
      if (origin === this) return
      if (sink.hasRoom) this.#updates?.push(update)
      else this.#updates = undefined
      this.owe()
    }
    room.on('state', onState).shared.on('saved', onSaved).doc.on('update', onUpdate)
    signal.addEventListener('abort', () => {
      room.off('state', onState).shared.off('saved', onSaved).doc.off('update', onUpdate)
    })
    this.owe('joined', 'state', 'saved', 'cursors')
  }

  owe(...topics: Topic[]): void {
    for (const topic of topics) this.#owed.add(topic)
    if (!this.#waiting) void this.sink.room().then(() => this.signal.aborted || this.#send())
    this.#waiting = true
  }

  #send(): void {
    const { room } = this
    const updates = this.#updates
    const news: RoomNews = {}
    if (this.#owed.has('joined')) news.joined = { room: room.shared.id, seat: this.id }
    if (this.#owed.has('state')) Object.assign(news, { state: room.state, unsaved: room.unsaved ?? null })
    if (this.#owed.has('saved')) news.saved = Y.encodeSnapshot(room.shared.saved)
    if (this.#owed.has('cursors')) {
      news.cursors = this.others(this).flatMap(({ id, person, cursor }) =>
        cursor ? { seat: id, person: { id: person.id, name: person.name }, cursor } : [],
      )
    }
    if (!updates) news.update = Y.encodeStateAsUpdate(room.shared.doc, this.#sentUpTo)
    else if (updates.length > 0) news.update = Y.mergeUpdates(updates)

    this.#owed.clear()
    this.#updates = []
    this.#sentUpTo = Y.encodeStateVector(room.shared.doc)
    this.#waiting = false
    this.sink.send(news)
  }
}
