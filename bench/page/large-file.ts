import { setTimeout as sleep } from 'node:timers/promises'
import { limits } from '@wireroom/graph'
import { openLive } from '../../e2e/support/live-client.ts'
import { openEditor } from '../../e2e/support/open-file.ts'
import { startWireroom } from '../../e2e/support/wireroom.ts'
import { alternate, budgetRow, millisecondsOf, quantile, type Row, timeRow } from '../support/measure.ts'
import { residentMegabytes } from '../support/process-use.ts'

const rounds = 25
const line = (number: number) =>
  `${String(number).padStart(8, '0')} the quick brown fox jumps over the lazy dog\n`

/** A file just under the editor's limit, open in an editor while it changes on disk and is typed in. */
export async function largeFile(): Promise<Row[]> {
  const count = Math.floor((limits.editableFileBytes - 20_000) / line(0).length)
  const lines = Array.from({ length: count }, (_, number) => line(number))
  const wireroom = await startWireroom({ files: { 'large.txt': lines.join('') } })
  const live = await openLive(wireroom)
  try {
    const nodes = { Agent: 'agent', Note: 'note', Large: { kind: 'file', path: 'large.txt' } }
    const { Agent, Note, Large } = await wireroom.build(nodes, 'Agent - Note')
    const agent = await wireroom.actAs(Agent)
    const otherCall = () => agent.call('note_read', { node: Note })
    await otherCall()
    const runner = wireroom.pidOf('runner')
    const idle = residentMegabytes(runner)

    const editor = await openEditor(live.peer, Large, 'large.txt')
    const whole = editor.updateBytes()
    const changeOnDisk = (round: number) =>
      new Promise((arrived) => {
        editor.text.doc?.once('update', arrived)
        lines[(round * 7919) % count] = `changed in round ${round}\n`
        wireroom.writeFile('large.txt', lines.join(''))
      })
    for (let round = 0; round < rounds; round++) await changeOnDisk(round)
    const sent = (editor.updateBytes() - whole) / rounds

    let peak = 0
    const waits: number[] = []
    for (let key = 0; key < 500; key++) {
      await editor.type(key, 'x')
      waits.push(await millisecondsOf(otherCall))
      if (key % 50 === 0) peak = Math.max(peak, residentMegabytes(runner))
    }
    // The last of the typing is saved before the file is written again.
    await sleep(3000)

    const openAgain = async () => (await openEditor(live.peer, Large, 'large.txt')).close()
    const times = await alternate(rounds, (round) => changeOnDisk(rounds + round), openAgain)
    return [
      budgetRow('Sent to an editor when one line of a 5 MB file changes on disk', sent, 1000, 'bytes'),
      timeRow('That change reaches the editor, against sending the file again', times, 1),
      budgetRow(
        "Another agent's call while a 5 MB file is typed in, 99th percentile",
        quantile(waits, 0.99),
        100,
        'ms',
      ),
      budgetRow(
        "Growth of the runner's memory through those changes and that typing",
        peak - idle,
        250,
        'MB',
      ),
    ]
  } finally {
    live.close()
    await wireroom.dispose()
  }
}
