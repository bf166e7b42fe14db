import { EventEmitter } from 'node:events'
import { resolve } from 'node:path'
import type { Refusal } from '@wireroom/rules'
import { realPathOf } from '../workspace/sources.ts'
import { type OwnWrite, Room } from './room.ts'
import { Watcher } from './watcher.ts'

/**
 * The project's files, for people and agents alike. Paths are relative to the project folder. A file has one
 * room, however many Nodes and links lead to it.
 */
export class Files extends EventEmitter<{ writing: [OwnWrite]; moved: [from: string, to: string] }> {
  readonly #watcher: Watcher
  readonly #open = new Map<string, { room: Room; holders: number; closer: AbortController }>()

  constructor(
    private readonly project: string,
    onFault: (error: unknown) => void,
  ) {
    super()
    this.#watcher = new Watcher(onFault)
  }

  /** Where a path leads now. */
  real(path: string): string {
    return realPathOf(resolve(this.project, path))
  }

  watch(path: string, onChange: () => void, signal: AbortSignal): void {
    this.#watcher.watch(resolve(this.project, path), onChange, signal)
  }

  /** The file's room, up to date. It closes once everyone has released it and all typing is saved. */
  hold(path: string): { room: Room; release(): void } {
    const real = this.real(path)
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
  read(path: string): string | Refusal {
    return this.#within(path, (room) => room.check('read') ?? room.text)
  }

  change(path: string, edit: (text: string) => string | Refusal): Refusal | undefined {
    return this.#within(path, (room) => room.change(edit))
  }

  /** Says that a file has moved, so that typing in progress goes with it. */
  move(from: string, to: string): void {
    this.emit('moved', from, to)
    const left = this.#open.get(this.real(from))?.room
    if (left) this.#within(to, (room) => left.handOver(room))
  }

  close(): void {
    for (const { room } of this.#open.values()) room.save()
    this.#watcher.close()
  }

  #within<T>(path: string, use: (room: Room) => T): T {
    const { room, release } = this.hold(path)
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
    const room = new Room(real)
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
