import { setTimeout as sleep } from 'node:timers/promises'
import { startWireroom } from '../../e2e/support/wireroom.ts'
import { budgetRow, type Row } from '../support/measure.ts'
import { processorSeconds } from '../support/process-use.ts'

const count = 1000
const seconds = 30
const zones = Intl.supportedValuesOf('timeZone')

/** Every Schedule is active, has a target, and is next due in half a year. */
export async function idleSchedules(): Promise<Row[]> {
  const wireroom = await startWireroom()
  try {
    const { Shell } = await wireroom.build({ Shell: 'terminal' })
    const month = ((new Date().getMonth() + 6) % 12) + 1
    const ops = Array.from({ length: count }, (_, index) => {
      const config = {
        payload: 'true',
        cron: `${index % 60} 9 1 ${month} *`,
        timeZone: zones[index % zones.length],
        paused: false,
      }
      return [
        { op: 'create', ref: `${index}`, kind: 'schedule', label: `Schedule ${index}`, config },
        { op: 'connect', a: `$${index}`, b: Shell },
      ]
    }).flat()
    await wireroom.batch(...ops.slice(0, count))
    const { refs } = await wireroom.batch(...ops.slice(count))
    const { next } = await wireroom.api(`GET W/nodes/${refs[count - 1]}/attempts`)
    if (!next) throw new Error('The Schedules are not active.')

    // Long enough for the garbage of setting up to be collected.
    await sleep(15_000)
    const pids = [wireroom.pidOf('sync'), wireroom.pidOf('runner')]
    const before = processorSeconds(...pids)
    await sleep(seconds * 1000)
    const percent = (100 * (processorSeconds(...pids) - before)) / seconds
    return [
      budgetRow('Processor use of sync and a runner with 1,000 idle Schedules', percent, 1, '% of a core'),
    ]
  } finally {
    await wireroom.dispose()
  }
}
