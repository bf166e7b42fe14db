import { EventEmitter } from 'node:events'
import { resolve } from 'node:path'
import type { Refusal } from '@wireroom/rules'
import { realPathOf } from '../workspace/sources.ts'
import type { Checkouts } from './checkouts.ts'
import { writeNewFile } from './disk.ts'
import type { Place } from './place.ts'
import { type OwnWrite, Room } from './room.ts'
import { Watcher } from './watcher.ts'

/**
 * The files of every checkout, for people and agents alike. A file has one room, however many Nodes and links
 * lead to it.
 */
export class Files extends EventEmitter<{ writing: [OwnWrite]; moved: [from: Place, to: Place] }> {
  /** Whether the file at a real path is under a Guardrail for some agent. The watcher of Guardrails sets it. */
  isGuarded: (real: string) => boolean = () => false

  readonly #watcher: Watcher
  readonly #open = new Map<string, { room: Room; holders: number; closer: AbortController }>()

  constructor(
    readonly checkouts: Checkouts,
    onFault: (error: unknown) => void,
  ) {
    super()
    this.#watcher = new Watcher(onFault)
  }

  /** Where a place leads now. */
  real(place: Place): string {
    return realPathOf(this.#absolute(place))
  }

  /** Also reports when the place's worktree changes, as it does once it is checked out. */
  watch(place: Place, onChange: () => void, signal: AbortSignal): void {
    this.#watcher.watch(this.#absolute(place), onChange, signal)
    if (place.worktree === undefined || signal.aborted) return
    const onWorktree = (name: string) => name === place.worktree && onChange()
    this.checkouts.on('change', onWorktree)
    signal.addEventListener('abort', () => this.checkouts.off('change', onWorktree))
  }

  /** The file's room, up to date. It closes once everyone has released it and all typing is saved. */
  hold(place: Place): { room: Room; release(): void } {
    const real = this.real(place)
    this.#open.get(real)?.room.refresh()
    const open = this.#open.get(real) ?? this.#openRoom(real)
    open.holders++
    const release = () => {
      open.holders--
      this.#closeIfDone(real)
    }
    return { room: open.room, release }
  }

  /** The text that people see, with their unsaved typing. */
  read(place: Place): string | Refusal {
    return this.#within(place, (room) => room.check('read') ?? room.text)
  }

  change(place: Place, edit: (text: string) => string | Refusal): Refusal | undefined {
    return this.#within(place, (room) => room.change(edit))
  }

  /** Never replaces a file. The checkout must be ready. */
  create(place: Place, bytes: Buffer): Refusal | undefined {
    const path = this.real(place)
    this.emit('writing', { path, after: bytes })
    return writeNewFile(path, bytes)
  }

  /** Says that a file has moved, so that typing in progress goes with it. */
  move(from: Place, to: Place): void {
    this.emit('moved', from, to)
    const left = this.#open.get(this.real(from))?.room
    if (left) this.#within(to, (room) => left.handOver(room))
  }

  /** Answers with the rooms whose typing could not be saved. */
  close(): Room[] {
    for (const { room } of this.#open.values()) room.save()
    this.#watcher.close()
    return [...this.#open.values()].map(({ room }) => room).filter((room) => !room.isSaved)
  }

  #absolute({ path, worktree }: Place): string {
    return resolve(this.checkouts.folderOf(worktree), path)
  }

  #within<T>(place: Place, use: (room: Room) => T): T {
    const { room, release } = this.hold(place)
    try {
      return use(room)
    } finally {
      release()
    }
  }

  #openRoom(real: string): { room: Room; holders: number; closer: AbortController } {
    const closer = new AbortController()
    // Watching starts before the first read, so that no change falls between them.
    this.#watcher.watch(real, () => room.refresh(), closer.signal)
    const room = new Room(real, () => this.isGuarded(real))
    room.on('writing', (write) => this.emit('writing', write))
    room.on('saved', () => this.#closeIfDone(real))
    const open = { room, holders: 0, closer }
    this.#open.set(real, open)
    return open
  }

  #closeIfDone(real: string): void {
    const open = this.#open.get(real)
    if (!open || open.holders > 0 || !open.room.isSaved) return
    this.#open.delete(real)
    open.closer.abort()
    open.room.close()
  }
}
