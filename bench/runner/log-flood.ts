// What does a container that prints without end cost everyone else, while a person follows its log?
import assert from 'node:assert/strict'
import { followLogs } from '@wireroom/protocol'
import { ContainerEngine, testImage } from '../../e2e/support/container-engine.ts'
import { openLive } from '../../e2e/support/live-client.ts'
import { startWireroom } from '../../e2e/support/wireroom.ts'
import { budgetRow, millisecondsOf, type Row, timeRow } from '../support/measure.ts'
import { residentMegabytes } from '../support/process-use.ts'

const rounds = 4
const roundMs = 2500
const flood = `trap exit TERM; yes ${'x'.repeat(70)} & wait`

export async function logFlood(): Promise<Row[]> {
  const engine = await (await ContainerEngine.create()).start()
  const wireroom = await startWireroom()
  try {
    const Engine = { kind: 'docker', socket: engine.socket }
    const ids = await wireroom.build({ Other: 'agent', Note: 'note', Engine }, 'Other - Note')
    const [other, live] = [await wireroom.actAs(ids.Other), await openLive(wireroom)]
    async function calls(times: number[]): Promise<void> {
      for (const end = performance.now() + roundMs; performance.now() < end; )
        times.push(
          await millisecondsOf(async () =>
            assert.equal((await other.call('note_read', { node: ids.Note })).text, ''),
          ),
        )
    }

    const times = { ours: [] as number[], peer: [] as number[] }
    let megabytes = 0
    await calls([])
    for (let round = 0; round < rounds; round++) {
      await calls(times.peer)
      await engine.podman('run', '--detach', '--name=loud', testImage, 'sh', '-c', flood)
      await new Promise<void>((flooding, failed) => {
        const watched = { node: ids.Engine, container: 'loud' }
        void live.peer.watch(followLogs, watched, (piece) => piece.flooding && flooding()).then(failed)
      })
      await calls(times.ours)
      megabytes = Math.max(megabytes, residentMegabytes(wireroom.pidOf('runner')))
      await engine.podman('rm', '--force', 'loud')
    }
    live.close()
    return [
      timeRow("Another agent's call during a flood of logs that a person follows, against none", times, 2),
      budgetRow("The runner's memory during that flood", megabytes, 250, 'MB'),
    ]
  } finally {
    await wireroom.dispose()
    await engine.dispose()
  }
}
