import { accessChange, limits, type NodeId, restored, slots } from '@wireroom/graph'
import { isRefusal, type Refusal, refuse } from '@wireroom/rules'
import { Hono } from 'hono'
import { nodeCount } from '../../core/rooms/bounds.ts'
import type { Room } from '../../core/rooms/room.ts'
import type { Visitor } from '../../core/sockets/client.ts'
import { dropNote, type KeptNote } from '../../platform/store/deleted-notes.ts'
import { does } from '../handling/does.ts'
import { createGuards } from '../handling/guards.ts'
import { respond } from '../handling/respond.ts'
import type { Services } from '../handling/services.ts'

const unknown = refuse('not_found', 'That note is not in Recently deleted.')
const full = refuse('too_large', `A Workspace holds ${limits.nodes.toLocaleString('en')} Nodes at most.`)

/** Recently deleted. Viewers have no part in it, since a note may have been deleted to hide it from them. */
export function deletedRoutes(services: Services) {
  const { rooms, database, activity } = services
  const { member } = createGuards(services)

  async function withNote(
    { workspace }: Visitor,
    node: NodeId,
    use: (room: Room, note: KeptNote) => Promise<Refusal | undefined>,
  ): Promise<Refusal | undefined> {
    const room = await rooms.open(workspace)
    if (isRefusal(room)) return room
    const note = await room.deleted.read(node)
    return note && !room.graph.boxes.has(node) ? use(room, note) : unknown
  }

  const restore = (by: Visitor, node: NodeId) =>
    withNote(by, node, async (room, note) => {
      if (nodeCount(room.graph) >= limits.nodes) return full
      // It starts a new life, so no wire comes back with it.
      room.write([{ type: 'create', node, ...note }, accessChange(slots.life(node), restored)], by)
      await room.settled()
    })

  const erase = (by: Visitor, node: NodeId) =>
    withNote(by, node, async (room, { fields }) => {
      await room.compact()
      await dropNote(database.sql, by.workspace, node)
      // SQLite's log holds the pages as they were.
      if (!database.isShared) await database.sql`pragma wal_checkpoint(truncate)`
      const summary = `deleted the Sticky Note "${fields.label}" for good`
      await activity.record(by.workspace, by, [{ action: 'erase', node, summary }])
    })

  return new Hono()
    .get(
      '/deleted',
      member('editor'),
      does('Lists the recently deleted Sticky Notes, newest first'),
      async (c) => {
        const room = await rooms.open(c.var.who.workspace)
        return respond(c, isRefusal(room) ? room : { notes: await room.deleted.list() })
      },
    )
    .post(
      '/deleted/:node/restore',
      member('editor'),
      does('Puts a deleted note back, without its wires'),
      async (c) => respond(c, await restore(c.var.who, c.req.param('node'))),
    )
    .delete('/deleted/:node', member('editor'), does('Deletes a deleted note for good'), async (c) =>
      respond(c, await erase(c.var.who, c.req.param('node'))),
    )
}
