import { setTimeout as sleep } from 'node:timers/promises'
import { startWireroom } from '../../e2e/support/wireroom.ts'
import { budgetRow, type Row } from '../support/measure.ts'
import { residentMegabytes } from '../support/process-use.ts'

/** After a little real work and fifteen quiet seconds. */
export async function idleMemory(): Promise<Row[]> {
  const wireroom = await startWireroom()
  try {
    const ids = await wireroom.build(
      { Agent: 'agent', Note: 'note', Shell: 'terminal' },
      'Agent - Note',
      'Agent - Shell',
    )
    await (await wireroom.actAs(ids.Agent)).call('note_write', { node: ids.Note, text: 'Hello' })
    await sleep(15_000)
    const used = residentMegabytes(wireroom.pidOf('sync'), wireroom.pidOf('runner'))
    return [budgetRow('Resident memory of sync and a runner, idle', used, 250, 'MB')]
  } finally {
    await wireroom.dispose()
  }
}
