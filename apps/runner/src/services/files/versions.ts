import type { FileVersion } from '@wireroom/protocol'
import { difference } from './difference.ts'
import type { RoomStore } from './room-store.ts'

/** For each file, this many that people had just typed, and as many others: a busy program cannot push out the first. */
const mostVersions = 25
const mostBytes = 10 * 2 ** 20
/** While people type, a version is kept this often, and before each save that removes this many characters. */
const typingGapMs = 60_000
const largeRemoval = 200

export interface Replacement {
  before: string
  after: string
  by: FileVersion['replacedBy']
  /** Whether the last change of `before` was typed. */
  wasTyped: boolean
}

/** What open files held before something replaced it. */
export class Versions {
  readonly #db

  constructor(private readonly rooms: RoomStore) {
    this.#db = rooms.store.db
    rooms.store.migrate('versions', [
      `CREATE TABLE versions (
         id INTEGER PRIMARY KEY AUTOINCREMENT, room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
         at TEXT NOT NULL, replaced_by TEXT NOT NULL, was_typed INTEGER NOT NULL, text TEXT NOT NULL) STRICT;
       CREATE INDEX versions_by_room ON versions (room)`,
    ])
  }

  /** Newest first. */
  list(room: string): FileVersion[] {
    return this.#db
      .prepare<[string], FileVersion>(
        'SELECT id, at, replaced_by AS replacedBy FROM versions WHERE room = ? ORDER BY id DESC',
      )
      .all(room)
  }

  textOf(room: string, id: number): string | undefined {
    return this.#db
      .prepare<[string, number], string>('SELECT text FROM versions WHERE room = ? AND id = ?')
      .pluck()
      .get(room, id)
  }

  /** Keeps the text from before a change, if someone could want it back. */
  offer(room: string, replacement: Replacement): void {
    const { before, by, wasTyped } = replacement
    const [last] = this.list(room)
    if (!isWorthKeeping(replacement, last) || (last && this.textOf(room, last.id) === before)) return
    this.rooms.write(() => {
      this.#db
        .prepare('INSERT INTO versions (room, at, replaced_by, was_typed, text) VALUES (?, ?, ?, ?, ?)')
        .run(room, new Date().toISOString(), by, Number(wasTyped), before)
      this.#db
        .prepare(
          `DELETE FROM versions WHERE id IN (SELECT id FROM (
             SELECT id, count(*) OVER newer AS count, sum(octet_length(text)) OVER newer AS bytes
             FROM versions WHERE room = ? WINDOW newer AS (PARTITION BY was_typed ORDER BY id DESC)
           ) WHERE count > ? OR bytes > ?)`,
        )
        .run(room, mostVersions, mostBytes)
    })
  }
}

function isWorthKeeping(
  { before, after, by, wasTyped }: Replacement,
  last: FileVersion | undefined,
): boolean {
  if (before === '' || before === after) return false
  if (by !== 'typing') return !after.startsWith(before)
  if (!wasTyped || !last || Date.now() - Date.parse(last.at) > typingGapMs) return true
  return difference(before, after).reduce((sum, { from, to }) => sum + to - from, 0) >= largeRemoval
}
