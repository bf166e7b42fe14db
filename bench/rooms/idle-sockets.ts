// One sync server with many quiet pages open, and what it lets go when they close.
import assert from 'node:assert/strict'
import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { socketPaths } from '@wireroom/protocol'
import { WebSocket } from 'ws'
import { freePort } from '../../e2e/support/free-port.ts'
import { startSync } from '../../e2e/support/hosted.ts'
import { budgetRow, type Row } from '../support/measure.ts'
import { residentMegabytes } from '../support/process-use.ts'

const workspaceCount = 200
/** Document sockets, since those are what hold a room in memory. */
const socketsEach = 5
const notesEach = 50

export async function idleSockets(): Promise<Row[]> {
  const metricsPort = await freePort()
  const server = await startSync(['--metrics-port', `${metricsPort}`])
  const roomsLoaded = async () => {
    const metrics = await (await fetch(`http://127.0.0.1:${metricsPort}/metrics`)).text()
    return Number(/^wireroom_rooms (\d+)$/m.exec(metrics)?.[1])
  }
  const sockets: WebSocket[] = []
  try {
    const headers = { authorization: `Bearer ${server.token}` }
    const ops = Array.from({ length: notesEach }, (_, at) => ({
      op: 'create',
      kind: 'note',
      label: `Note ${at}`,
    }))
    for (let made = 0; made < workspaceCount; made++) {
      const id =
        made === 0
          ? server.workspace
          : (await server.api('POST /api/workspaces', { name: `Team ${made}` })).id
      await server.api(`POST /api/workspaces/${id}/batch`, { ops })
      const url = server.url.replace('http', 'ws') + socketPaths.document(id)
      const opened = Array.from({ length: socketsEach }, () => new WebSocket(url, { headers }))
      sockets.push(...opened)
      await Promise.all(opened.map((socket) => once(socket, 'open')))
    }
    // Long enough for two heartbeats, which end any socket that is not really there.
    await sleep(30_000)
    assert.ok(sockets.every(({ readyState }) => readyState === WebSocket.OPEN))
    assert.equal(await roomsLoaded(), workspaceCount)
    const used = residentMegabytes(server.pidOf('sync'))

    for (const socket of sockets) socket.close()
    const closedAt = performance.now()
    const seconds = () => (performance.now() - closedAt) / 1000
    while ((await roomsLoaded()) !== 0 && seconds() < 120) await sleep(500)
    const held = `${sockets.length.toLocaleString('en')} idle sockets over ${workspaceCount} Workspaces of ${notesEach} Nodes`
    return [
      budgetRow(`Resident memory of sync with ${held}`, used, 400, 'MB'),
      budgetRow('From their closing until every room is unloaded', seconds(), 60, 's'),
    ]
  } finally {
    for (const socket of sockets) socket.terminate()
    await server.dispose()
  }
}
