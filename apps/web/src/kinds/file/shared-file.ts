import type { NodeId } from '@wireroom/graph'
import {
  editFile,
  type FileState,
  mergeTyping,
  moveCursor,
  openFile,
  type RoomNews,
} from '@wireroom/protocol'
import { isRefusal, type Refusal } from '@wireroom/rules'
import * as Y from 'yjs'
import { nameColor } from '../../controls/name-color.ts'
import type { Workspace } from '../../document/workspace.ts'
import { Cell } from '../../state/cell.ts'
import { RoomCopy } from './room-copy.ts'

export interface FileView {
  state?: FileState
  room?: RoomCopy
  /** Why the runner is not being heard. Typing goes on, and is merged when it is back. */
  down?: Refusal
  saved: boolean
  /** The runner would not take this person's typing. `text` is all that they had. */
  refused?: { message: string; text: string }
}

const retryMs = 1000

/** A file that is open in this page. It carries typing through lost sockets and restarts of the runner. */
export class SharedFile {
  readonly view = new Cell<FileView>({ saved: true })
  readonly #closer = new AbortController()
  #seat: number | undefined
  #room: RoomCopy | undefined
  /** Earlier rooms whose typing the present one has yet to take. */
  readonly #stranded: RoomCopy[] = []
  #sent = new WeakSet<Uint8Array>()
  #cursorMoved = false
  #sending = false

  constructor(
    private readonly workspace: Pick<Workspace, 'live' | 'replica'>,
    node: NodeId,
    path: string,
    worktree: string | undefined,
  ) {
    const { signal } = this.#closer
    const onEnd = (down: Refusal | undefined) => {
      this.#seat = undefined
      this.#room?.showCursors([])
      this.#show({ down })
    }
    const file = { node, path, worktree: worktree ?? null }
    void workspace.live.follow(openFile, file, (news) => this.#receive(news), { signal, onEnd })
    addEventListener('beforeunload', (event) => this.view.get().saved || event.preventDefault(), { signal })
  }

  close(): void {
    this.#closer.abort()
    this.#room?.doc.destroy()
  }

  #receive(news: RoomNews): void {
    if (news.joined) this.#join(news.joined)
    const room = this.#room
    room?.receive(news)
    if (news.cursors) {
      const visitors = this.workspace.replica.visitors.get()
      const colorOf = (id: string) => visitors.find(({ user }) => user.id === id)?.user.color
      room?.showCursors(
        news.cursors.map(({ person, ...rest }) => ({
          ...rest,
          user: { name: person.name, color: nameColor(colorOf(person.id)) },
        })),
      )
    }
    this.#show({ room, down: undefined, state: news.state ?? this.view.get().state })
    void this.#send()
  }

  #join({ room: id, seat }: NonNullable<RoomNews['joined']>): void {
    this.#seat = seat
    this.#sent = new WeakSet()
    this.#cursorMoved = true
    if (this.#room?.id === id) return
    if (this.#room?.unsaved.length) this.#stranded.push(this.#room)
    this.#room?.awareness.destroy()

    this.#room = new RoomCopy(id, () => {
      this.#show({})
      void this.#send()
    })
    this.#room.awareness.on('change', (_: unknown, origin: unknown) => {
      if (origin !== 'local') return
      this.#cursorMoved = true
      // The editor moves the cursor just before it reports the typing that moved it.
      queueMicrotask(() => this.#send())
    })
  }

  /** One call at a time, so whatever is typed meanwhile leaves together. */
  async #send(): Promise<void> {
    if (this.#sending) return
    this.#sending = true
    for (let step = this.#nextStep(); step; step = this.#nextStep()) {
      if (isRefusal(await step)) await new Promise((resolve) => setTimeout(resolve, retryMs))
    }
    this.#sending = false
  }

  #nextStep(): Promise<unknown> | undefined {
    const [seat, room, [stranded]] = [this.#seat, this.#room, this.#stranded]
    if (seat === undefined || !room || this.#closer.signal.aborted) return undefined
    const { live } = this.workspace

    const updates = room.unsaved.filter((update) => !this.#sent.has(update))
    if (updates.length > 0) {
      const sent = this.#sent
      return live
        .call(editFile, { seat, update: Y.mergeUpdates(updates) as Uint8Array<ArrayBuffer> })
        .then((refusal) => {
          if (!refusal) for (const update of updates) sent.add(update)
          return this.#report(refusal, room)
        })
    }
    if (stranded) {
      return live.call(mergeTyping, { seat, ...stranded.typing() }).then((refusal) => {
        if (!refusal) this.#stranded.shift()
        return this.#report(refusal, stranded)
      })
    }
    if (!this.#cursorMoved) return undefined
    this.#cursorMoved = false
    // A cursor is not worth waiting to send again.
    return live
      .call(moveCursor, { seat, cursor: room.awareness.getLocalState()?.cursor ?? null })
      .then(() => {})
  }

  #report(refusal: Refusal | undefined, { text }: RoomCopy): Refusal | undefined {
    const lasting = refusal && refusal.code !== 'unavailable'
    this.#show({ refused: lasting ? { message: refusal.message, text: text.toString() } : undefined })
    return refusal
  }

  #show(change: Partial<FileView>): void {
    const before = this.view.get()
    const saved = this.#stranded.length === 0 && !this.#room?.unsaved.length
    const after = { ...before, ...change, saved }
    if (Object.entries(after).some(([name, value]) => before[name as keyof FileView] !== value))
      this.view.set(after)
  }
}
