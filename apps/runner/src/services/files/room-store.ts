import type { Store } from '../../platform/store/store.ts'

/** A room that no page has opened for this long is forgotten, with its earlier versions. */
const keptMs = 30 * 24 * 3600 * 1000

export interface StoredRoom {
  id: string
  /** Yjs updates that add up to what the file last held. */
  updates: Uint8Array[]
  /** One more, of the typing that was not saved. */
  typing: Uint8Array | undefined
}

/**
 * The documents of the files that people have had open, by real path. A write says whether it succeeded: a file
 * is saved even while Wireroom's own disk is full.
 */
export class RoomStore {
  #isFailing = false

  constructor(readonly store: Store) {
    store.migrate('rooms', [
      `CREATE TABLE rooms (
         id TEXT PRIMARY KEY, path TEXT NOT NULL UNIQUE, opened_at INTEGER NOT NULL, typing BLOB) STRICT;
       CREATE TABLE room_updates (
         room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE, yjs_update BLOB NOT NULL) STRICT;
       CREATE INDEX room_updates_by_room ON room_updates (room)`,
    ])
    this.write(() => store.db.prepare('DELETE FROM rooms WHERE opened_at < ?').run(Date.now() - keptMs))
  }

  load(path: string): StoredRoom | undefined {
    const { db } = this.store
    const room = db
      .prepare<[string], { id: string; typing: Buffer | null }>('SELECT id, typing FROM rooms WHERE path = ?')
      .get(path)
    if (!room) return undefined
    const updates = db
      .prepare<[string], Buffer>('SELECT yjs_update FROM room_updates WHERE room = ? ORDER BY rowid')
      .pluck()
      .all(room.id)
    return { id: room.id, updates, typing: room.typing ?? undefined }
  }

  /** The paths of the rooms whose typing has yet to be saved. */
  unsaved(): string[] {
    return this.store.db.prepare<[], string>('SELECT path FROM rooms WHERE typing NOT NULL').pluck().all()
  }

  /** Replaces what is stored of this room, and any other room at its path. */
  put(path: string, { id, updates, typing }: StoredRoom): boolean {
    const { db } = this.store
    return this.write(() => {
      db.prepare('DELETE FROM rooms WHERE path = ? AND id != ?').run(path, id)
      db.prepare(
        `INSERT INTO rooms VALUES (?, ?, ?, ?)
         ON CONFLICT (id) DO UPDATE SET path = excluded.path, typing = excluded.typing`,
      ).run(id, path, Date.now(), typing)
      db.prepare('DELETE FROM room_updates WHERE room = ?').run(id)
      for (const update of updates) this.#append(id, update)
    })
  }

  /** Adds an update, if there is one, and replaces the typing. */
  add(id: string, update: Uint8Array | undefined, typing: Uint8Array | undefined): boolean {
    return this.write(() => {
      if (update) this.#append(id, update)
      this.store.db.prepare('UPDATE rooms SET typing = ? WHERE id = ?').run(typing, id)
    })
  }

  touch(id: string): void {
    this.write(() => this.store.db.prepare('UPDATE rooms SET opened_at = ? WHERE id = ?').run(Date.now(), id))
  }

  /** One transaction. The store's `onFault` hears of the first failure in a row. */
  write(writes: () => unknown): boolean {
    try {
      this.store.together(writes)
      this.#isFailing = false
    } catch (error) {
      if (!this.#isFailing) this.store.onFault(error)
      this.#isFailing = true
    }
    return !this.#isFailing
  }

  #append(id: string, update: Uint8Array): void {
    this.store.db.prepare('INSERT INTO room_updates VALUES (?, ?)').run(id, update)
  }
}
