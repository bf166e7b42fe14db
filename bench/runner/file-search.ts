import { setTimeout as sleep } from 'node:timers/promises'
import { findFiles } from '@wireroom/protocol'
import { isRefusal } from '@wireroom/rules'
import * as fuzzysort from 'fuzzysort'
import { makeRepository } from '../../e2e/support/git.ts'
import { openLive } from '../../e2e/support/live-client.ts'
import { startWireroom } from '../../e2e/support/wireroom.ts'
import {
  alternate,
  budgetRow,
  forScale,
  millisecondsOf,
  quantile,
  type Row,
  timeRow,
} from '../support/measure.ts'
import { residentMegabytes } from '../support/process-use.ts'

const folders = ['src/components', 'src/hooks', 'src/server/routes', 'test/fixtures', 'docs']
const names = ['user-profile', 'index', 'order-summary', 'widget', 'invoice-table', 'session', 'search-box']
const paths = Array.from(
  { length: 100_000 },
  (_, n) => `packages/part-${n % 301}/${folders[n % folders.length]}/${names[n % names.length]}-${n}.tsx`,
)
/** What the picker asks as each of these is typed. */
const keystrokes = ['widget-77129', 'routes invoice', 'usrprf', 'part-12/docs/index'].flatMap((query) =>
  [...query].map((_, index) => query.slice(0, index + 1)),
)
/** Long enough for the runner to list the files again meanwhile. */
const typingMs = 25_000
const betweenKeysMs = 120

/** The file picker in a repository of 100,000 files. */
export async function fileSearch(): Promise<Row[]> {
  const files = Object.fromEntries(paths.map((path) => [path, '']))
  const wireroom = await startWireroom({ files, prepare: makeRepository })
  const live = await openLive(wireroom)
  try {
    const queryOf = (round: number) => keystrokes[round % keystrokes.length] ?? ''
    async function search(query: string): Promise<void> {
      const found = await live.peer.call(findFiles, { query })
      if (isRefusal(found) || found.length === 0) throw new Error(`"${query}" found nothing.`)
    }
    // The picker asks with no query as it opens.
    const opening = await millisecondsOf(() => search(''))

    const times: number[] = []
    let peak = 0
    for (const end = performance.now() + typingMs; performance.now() < end; await sleep(betweenKeysMs)) {
      times.push(await millisecondsOf(() => search(queryOf(times.length))))
      peak = Math.max(peak, residentMegabytes(wireroom.pidOf('runner')))
    }

    const prepared = paths.map((path) => fuzzysort.prepare(path))
    const compared = await alternate(
      3 * keystrokes.length,
      (round) => search(queryOf(round)),
      (round) => fuzzysort.go(queryOf(round), prepared, { limit: 50, threshold: 0 }),
    )
    return [
      timeRow('A keystroke at 100,000 files, against fuzzysort on every path with no network', compared, 1),
      budgetRow('A keystroke at 100,000 files, 99th percentile', quantile(times, 0.99), 100, 'ms'),
      budgetRow("The runner's resident memory meanwhile, at its highest", peak, 350, 'MB'),
      forScale(budgetRow('Opening the picker, which first lists those files', opening, 1000, 'ms')),
    ]
  } finally {
    live.close()
    await wireroom.dispose()
  }
}
