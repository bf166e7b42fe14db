// The timeline's route on a log of a million events, against the same on ten thousand.
import type { ActivityEvent } from '@wireroom/protocol'
import { startTestServer, type TestServer } from '../../apps/sync/src/testing/test-server.ts'
import { alternate, type Benchmark, timeRow } from '../support/measure.ts'

const eventsPerCommit = 10_000
const pageSize = 50

/** The first events are the only ones of their actor, their Node or their refusal: a scan would find them last. */
function eventAt(index: number): ActivityEvent {
  const isRare = index < pageSize
  return {
    at: new Date().toISOString(),
    actor: { type: 'agent', id: isRare ? 'rare' : `agent${index % 20}`, name: 'Builder' },
    action: 'note_read',
    node: isRare ? 'rare' : `note${index % 3}`,
    summary: 'read Sticky Note "Plan"',
    refused: isRare ? { code: 'guardrail', message: 'It is read-only.' } : undefined,
  }
}

async function logOf(size: number): Promise<{ server: TestServer; page: (query: string) => Promise<void> }> {
  const server = await startTestServer()
  const workspace = await server.workspace()
  for (let start = 0; start < size; start += eventsPerCommit) {
    const entries = Array.from({ length: eventsPerCommit }, (_, n) => ({
      sequence: start + n,
      event: eventAt(start + n),
    }))
    await server.parts.activity.receive(workspace.id, 'bench', entries)
  }
  async function page(query: string) {
    const { body } = await workspace.ask(`GET W/activity?limit=${pageSize}&${query}`)
    if (body.events.length !== pageSize) throw new Error(`"${query}" gave ${body.events.length} events.`)
  }
  return { server, page }
}

export const activity: Benchmark = async () => {
  const [large, small] = [await logOf(1_000_000), await logOf(10_000)]
  const queries = {
    'Open the timeline': '',
    'Filter it by a rare agent': 'actor=rare',
    'Filter it by a rare Node': 'node=rare',
    'Filter it by refusals': 'refused=true',
    'Filter it by a busy agent and Node': 'actor=agent1&node=note1',
  }
  try {
    const rows = []
    for (const [work, query] of Object.entries(queries)) {
      const samples = await alternate(
        200,
        () => large.page(query),
        () => small.page(query),
      )
      rows.push(timeRow(`${work}: 1,000,000 events against 10,000`, samples, 1.5))
    }
    return rows
  } finally {
    await Promise.all([large.server.dispose(), small.server.dispose()])
  }
}
