// Does anything pile up in a long day? The same round of work, again and again, must leave the servers as it found them.
import assert from 'node:assert/strict'
import { setTimeout as sleep } from 'node:timers/promises'
import { rootsOf } from '@wireroom/graph'
import type * as Y from 'yjs'
import { AgentClient } from '../../e2e/support/agent-client.ts'
import { type DocumentClient, openDocument } from '../../e2e/support/document-client.ts'
import type { Wireroom } from '../../e2e/support/wireroom.ts'
import { budgetRow, quantile, type Row } from '../support/measure.ts'
import { openDescriptors, residentMegabytes } from '../support/process-use.ts'
import { drain, openTerminal, wireroomClient, withWireroom } from '../terminals/terminal-peers.ts'

const roundMs = 3000
const movesPerRound = 100
const readsPerRound = 10
const programs = ['sync', 'runner'] as const

type Sample = Record<(typeof programs)[number], { megabytes: number; descriptors: number }>

export function soak(): Promise<Row[]> {
  const minutes = Number(process.env.SOAK_MINUTES ?? 20)
  assert(minutes >= 1, 'SOAK_MINUTES must be a number, and at least 1.')
  return withWireroom(async (wireroom) => {
    const ids = await wireroom.build({ Agent: 'agent', Note: 'note' }, 'Agent - Note')
    const resident = await wireroom.actAs(ids.Agent)
    const witness = await openDocument(wireroom)
    const samples: Sample[] = []
    for (const end = Date.now() + minutes * 60_000; Date.now() < end; ) {
      const pause = sleep(roundMs)
      await visitAndMove(wireroom, ids.Note, witness)
      await floodNewTerminal(wireroom)
      await writeAsAgent(resident.endpoint, ids.Note, `Round ${samples.length}`.padEnd(24_000, '.'))
      // One session stays open throughout, as a working agent's does.
      for (let read = 0; read < readsPerRound; read++) await resident.call('note_read', { node: ids.Note })
      await pause
      samples.push({ sync: sample(wireroom.pidOf('sync')), runner: sample(wireroom.pidOf('runner')) })
      if (samples.length % 20 === 0) console.error(`Round ${samples.length}:`, JSON.stringify(samples.at(-1)))
    }
    witness.close()
    return programs.flatMap((program) => growthRows(program, samples, minutes))
  })
}

const sample = (pid: number) => ({ megabytes: residentMegabytes(pid), descriptors: openDescriptors(pid) })

/** A person arrives on a new socket, drags a Node, and leaves. One who stays must see where it ended. */
async function visitAndMove(wireroom: Wireroom, node: string, witness: DocumentClient): Promise<void> {
  const recordIn = ({ doc }: DocumentClient) => rootsOf(doc).nodes.get(node) as Y.Map<unknown>
  const visitor = await openDocument(wireroom)
  const y = visitor.doc.clientID % 1000
  for (let x = 0; x < movesPerRound; x++) recordIn(visitor).set('box', { x, y, w: 300, h: 200 })
  await visitor.saved()
  await witness.saved()
  assert.deepEqual(recordIn(witness).get('box'), recordIn(visitor).get('box'))
  visitor.close()
}

async function floodNewTerminal(wireroom: Wireroom): Promise<void> {
  const node = await openTerminal(wireroom)
  const viewer = await wireroomClient(wireroom, node, 'raw')
  await drain([viewer], 1)
  viewer.close()
  await wireroom.batch({ op: 'delete', node })
}

/** It leaves without ending its session, as a CLI that is killed does. */
async function writeAsAgent(endpoint: AgentClient['endpoint'], node: string, text: string): Promise<void> {
  const agent = await AgentClient.connect(endpoint)
  await agent.call('note_read', { node })
  await agent.call('note_write', { node, text, mode: 'replace' })
  for (let read = 0; read < readsPerRound; read++) {
    assert.equal((await agent.call('note_read', { node })).text, text)
  }
  await agent.close()
}

/**
 * The first third warms up: code is compiled, and heaps and caches grow to their size. The other two are compared
 * by their lower quartiles, since garbage makes peaks and only a leak lifts the troughs.
 */
function growthRows(program: keyof Sample, samples: Sample[], minutes: number): Row[] {
  const third = Math.floor(samples.length / 3)
  const troughs = (figure: 'megabytes' | 'descriptors') => {
    const values = samples.map((each) => each[program][figure])
    return [quantile(values.slice(-2 * third, -third), 0.25), quantile(values.slice(-third), 0.25)] as const
  }
  const row = (figure: 'megabytes' | 'descriptors') => {
    const [middle, last] = troughs(figure)
    const work = `${minutes} minutes, ${samples.length} rounds: ${program}'s ${figure} in the last third (${last.toFixed()}) against the middle one (${middle.toFixed()})`
    return budgetRow(work, last / middle, 1.05, 'times')
  }
  return [row('megabytes'), row('descriptors')]
}
