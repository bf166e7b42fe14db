import type { Missed } from '@wireroom/protocol'
import { logFault } from '../../platform/logging/log.ts'
import type { Database } from '../../platform/store/database.ts'
import type { Visitor } from '../sockets/client.ts'

/** Remembers how far the log had come when each person's last page closed. */
export class Attendance {
  readonly #pages = new Set<Visitor>()

  constructor(private readonly database: Database) {}

  /** The page is there until `signal` aborts. A first visit has missed nothing, nor has a second page. */
  async arrive(visitor: Visitor, signal: AbortSignal): Promise<Missed> {
    const page = { ...visitor }
    const wasHere = this.#isHere(page)
    this.#pages.add(page)
    signal.addEventListener('abort', () => this.#leave(page))
    const [row] = await this.database.sql<{ seen: number | null; last: number }>`
      select seen_event as seen, last_event as last from members join workspaces on id = workspace
      where workspace = ${page.workspace} and person = ${page.id}`
    const until = row?.last ?? 0
    return { after: wasHere ? until : (row?.seen ?? until), until }
  }

  /** Call before the database closes, since sockets say that they have closed only later. */
  close(): void {
    for (const page of this.#pages) this.#leave(page)
  }

  #leave(page: Visitor): void {
    if (!this.#pages.delete(page) || this.#isHere(page)) return
    const { workspace, id } = page
    this.database.sql`
      update members set seen_event = (select last_event from workspaces where id = ${workspace})
      where workspace = ${workspace} and person = ${id}`.catch((error) => logFault(error, 'attendance'))
  }

  #isHere({ workspace, id }: Visitor): boolean {
    return [...this.#pages].some((page) => page.workspace === workspace && page.id === id)
  }
}
