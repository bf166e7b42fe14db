// A room of editors on Wireroom, authenticated and on disk, against the better of two Yjs servers in memory.
import assert from 'node:assert/strict'
import { setTimeout as sleep } from 'node:timers/promises'
import * as Y from 'yjs'
import { median, quantile, type Row, timeRow } from '../support/measure.ts'
import { type Canvas, Crowd, canvasOf, type Outcome } from './room-crowd.ts'
import { RoomSocket } from './room-editor.ts'
import { withRoomServers } from './room-servers.ts'

const editors = 50
const lateMs = 100
/** Compiles the servers' hot paths. */
const warmUp = { perSecond: 1000, seconds: 2 }

/** A crowd on each server, ours first. */
function withCrowds<T>(canvas: Canvas, size: number, use: (crowds: Crowd[]) => Promise<T>): Promise<T> {
  return withRoomServers(async (servers) => {
    const crowds: Crowd[] = []
    for (const server of servers) crowds.push(await Crowd.gather(server, canvas, size))
    for (const crowd of crowds) await crowd.drag(warmUp)
    const result = await use(crowds)
    for (const crowd of crowds) await crowd.leave()
    return result
  })
}

interface Side {
  name: string
  samples: number[]
}

/** Measures each server in turn, starting each round with the next, so that other load on the machine falls on all. */
async function inTurns(
  crowds: Crowd[],
  rounds: number,
  measure: (crowd: Crowd) => Promise<number>,
): Promise<{ crowd: Crowd; name: string; samples: number[] }[]> {
  const sides = crowds.map((crowd) => ({ crowd, name: crowd.server.name, samples: [] as number[] }))
  for (let round = 0; round < rounds; round++) {
    const first = round % sides.length
    for (const { crowd, samples } of [...sides.slice(first), ...sides.slice(0, first)]) {
      samples.push(await measure(crowd))
    }
  }
  return sides
}

/** Ours, and the peer with the best median. */
function rivals([ours, ...peers]: Side[], best: 'lowest' | 'highest'): [Side, Side] {
  const peer = peers.toSorted((a, b) => median(a.samples) - median(b.samples)).at(best === 'lowest' ? 0 : -1)
  assert(ours && peer)
  return [ours, peer]
}

function againstFaster(work: string, sides: Side[], atMost: number): Row {
  const [ours, peer] = rivals(sides, 'lowest')
  return timeRow(`${work}, against ${peer.name}`, { ours: ours.samples, peer: peer.samples }, atMost)
}

export const roomThroughput = (): Promise<Row[]> =>
  withCrowds(canvasOf(editors), editors, async (crowds) => {
    const busiest = new Map<string, Outcome>()
    const sides = await inTurns(crowds, 3, async (crowd) => {
      const { perSecond, outcome } = await highestRate(crowd)
      if (outcome) busiest.set(crowd.server.name, outcome)
      return perSecond
    })
    const [ours, peer] = rivals(sides, 'highest')
    const show = ({ name, samples }: Side) => {
      const [least, middle, most] = [0, 0.5, 1].map((share) => quantile(samples, share).toFixed())
      const { serverBusy = 0, generatorBusy = 0 } = busiest.get(name) ?? {}
      const busy = `server ${(serverBusy * 100).toFixed()}% busy, generator ${(generatorBusy * 100).toFixed()}%`
      return `${middle} (${least} to ${most}); ${busy}`
    }
    const ratio = median(ours.samples) / median(peer.samples)
    const work = `Updates a second from ${editors} editors at p99 under ${lateMs} ms, against ${peer.name}`
    return [{ work, ours: show(ours), peer: show(peer), ratio, target: 'at least 3', met: ratio >= 3 }]
  })

/** Doubles the rate until it fails, and then halves the gap until it is under 10%. The answer was sustained. */
async function highestRate(crowd: Crowd): Promise<{ perSecond: number; outcome?: Outcome }> {
  let best: { perSecond: number; outcome?: Outcome } = { perSecond: 0 }
  let [low, high] = [250, Number.POSITIVE_INFINITY]
  while (high / low > 1.1) {
    const perSecond = Math.min(2 * low, Math.sqrt(low * high))
    const outcome = await crowd.drag({ perSecond, seconds: 2 })
    if (outcome.p99Ms >= lateMs) high = perSecond
    else [low, best] = [perSecond, { perSecond, outcome }]
  }
  return best
}

export const roomProcessor = (): Promise<Row[]> =>
  withCrowds(canvasOf(editors), editors, async (crowds) => {
    const load = { perSecond: editors * 10, seconds: 2, cursors: true }
    const sides = await inTurns(crowds, 5, async (crowd) => (await crowd.drag(load)).serverMsPerMove)
    return [
      againstFaster(
        `Server CPU for each update, at ${editors} editors sending 10 a second with cursors`,
        sides,
        0.5,
      ),
    ]
  })

export async function roomLatency(): Promise<Row[]> {
  const rows: Row[] = []
  for (const size of [2, editors]) {
    const sides = await withCrowds(canvasOf(editors), size, (crowds) => inTurns(crowds, 150, timeOneEdit))
    rows.push(againstFaster(`One edit reaches everybody in a quiet room of ${size}`, sides, 1.2))
  }
  return rows
}

async function timeOneEdit(crowd: Crowd): Promise<number> {
  const [author, ...others] = crowd.editors
  assert(author)
  const move = crowd.prepare(author)
  await sleep(15)
  const start = performance.now()
  author.send(move)
  await sleep(5)
  let last = start
  await crowd.settle((_editor, _move, at) => {
    last = Math.max(last, at)
  })
  assert(others.length > 0 && last > start)
  return last - start
}

export function roomJoin(): Promise<Row[]> {
  const [nodes, edits, authors] = [5000, 100_000, 2]
  return withCrowds(canvasOf(nodes), authors, async (crowds) => {
    for (const crowd of crowds) await crowd.drag({ perSecond: 20_000, seconds: edits / 20_000 })
    const sides = await inTurns(crowds, 11, timeOneJoin)
    return [
      againstFaster('Joining a 5,000-Node Canvas after 100,000 edits, until it has all arrived', sides, 1),
    ]
  })
}

/** The Canvas has changed since the last join. Applying it is the client's own work, and is not timed. */
async function timeOneJoin(crowd: Crowd): Promise<number> {
  const { server, editors, canvas } = crowd
  for (const editor of editors) editor.send(crowd.prepare(editor))
  await crowd.settle()
  const url = await server.admit()
  const start = performance.now()
  const socket = new RoomSocket(server, url)
  const state = await socket.join()
  const time = performance.now() - start
  socket.close()

  const doc = new Y.Doc()
  Y.applyUpdate(doc, state)
  assert.equal(doc.getMap('nodes').size, canvas.nodes.length)
  for (const { id, movesMade } of editors) assert.equal(Y.getState(doc.store, id), movesMade)
  return time
}
