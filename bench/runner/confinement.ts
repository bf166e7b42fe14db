// What does a sandbox add to a start, and a worktree's network to memory?
import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { watchScreen } from '@wireroom/protocol'
import { makeRepository } from '../../e2e/support/git.ts'
import { type LiveClient, openLive } from '../../e2e/support/live-client.ts'
import { startWireroom, type Wireroom } from '../../e2e/support/wireroom.ts'
import { budgetRow, forScale, median, millisecondsOf, type Row, timeRow } from '../support/measure.ts'

const rounds = 12
/** Long enough for what a start leaves running to end. */
const settleMs = 300

/** From the batch that adds an agent to its program's first output. */
async function start(wireroom: Wireroom, { peer }: LiveClient, config: object): Promise<void> {
  const { Agent: node } = await wireroom.build({
    Agent: { kind: 'agent', provider: 'custom', command: 'echo started; exec cat', ...config },
  })
  const watching = new AbortController()
  await peer.watch(
    watchScreen,
    { node },
    (item) => void (JSON.stringify(item).includes('started') && watching.abort()),
    { signal: watching.signal },
  )
}

/** The proportional set size of a process and of all below it, in megabytes. */
function proportionalMegabytes(runner: number): number {
  const rows = execFileSync('ps', ['-A', '-o', 'pid=,ppid='], { encoding: 'utf8' }).trim().split('\n')
  const table = rows.map((row) => row.trim().split(/\s+/).map(Number))
  const pids = new Set([runner])
  for (const pid of pids) for (const [child = 0, parent] of table) if (parent === pid) pids.add(child)
  const kibibytesOf = (pid: number) =>
    Number(/^Pss:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))?.[1])
  return [...pids].reduce((sum, pid) => sum + (kibibytesOf(pid) * 1024) / 1e6, 0)
}

export async function confinement(): Promise<Row[]> {
  const sides = await Promise.all(
    [true, false].map(async (sandbox) => {
      const wireroom = await startWireroom({ prepare: makeRepository })
      return {
        sandbox,
        wireroom,
        live: await openLive(wireroom),
        first: [] as number[],
        later: [] as number[],
        megabytes: 0,
      }
    }),
  )
  try {
    for (let round = 0; round < rounds; round++) {
      for (const { sandbox, wireroom, live, first } of round % 2 ? sides : sides.toReversed()) {
        await wireroom.api('POST W/worktrees', { name: `w${round}` })
        await sleep(settleMs)
        first.push(await millisecondsOf(() => start(wireroom, live, { sandbox, worktree: `w${round}` })))
      }
    }
    await sleep(10 * settleMs)
    for (const side of sides) side.megabytes = proportionalMegabytes(side.wireroom.pidOf('runner'))
    for (let round = 0; round < rounds; round++) {
      for (const { sandbox, wireroom, live, later } of round % 2 ? sides : sides.toReversed()) {
        await sleep(settleMs)
        later.push(await millisecondsOf(() => start(wireroom, live, { sandbox, worktree: `w${round}` })))
      }
    }
  } finally {
    for (const { live } of sides) live.close()
    await Promise.all(sides.map(({ wireroom }) => wireroom.dispose()))
  }

  const [confined, plain] = sides as [(typeof sides)[0], (typeof sides)[0]]
  const added = (which: 'first' | 'later') => median(confined[which]) - median(plain[which])
  return [
    budgetRow("Time that confinement adds to a worktree's first start", added('first'), 150, 'ms'),
    budgetRow('Time that confinement adds to a later start', added('later'), 150, 'ms'),
    forScale(
      timeRow(
        "A worktree's first start, against one with no sandbox",
        { ours: confined.first, peer: plain.first },
        0,
      ),
    ),
    budgetRow(
      'Proportional set size that confinement adds to a worktree',
      (confined.megabytes - plain.megabytes) / rounds,
      25,
      'MB',
    ),
  ]
}
