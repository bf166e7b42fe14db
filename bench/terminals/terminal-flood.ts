// Terminals under a flood of coloured output, against tmux, ttyd and xterm's parser alone.
import assert from 'node:assert/strict'
import { setTimeout as sleep } from 'node:timers/promises'
import xterm from '@xterm/headless'
import type { Wireroom } from '../../e2e/support/wireroom.ts'
import { budgetRow, forScale, millisecondsOf, type Row, timeRow, unmeasuredRow } from '../support/measure.ts'
import { residentMegabytes } from '../support/process-use.ts'
import { type Client, grid, type Manner } from './terminal-client.ts'
import {
  drain,
  floodOf,
  log,
  openTerminal,
  remedies,
  startTmux,
  startTtyd,
  wireroomClient,
  withWireroom,
} from './terminal-peers.ts'

const floodMegabytes = 100
const drainRounds = 3
/** Between runs, so that one side's repainting and saving do not fall into the next one's time. */
const settleMs = 1000
const lastLine = /^09999 compiled/m

async function parseAlone(): Promise<void> {
  const terminal = new xterm.Terminal({ ...grid, scrollback: 10_000, allowProposedApi: true })
  const text = log.replaceAll('\n', '\r\n')
  // xterm refuses to queue more than 50 MB.
  for (let done = 0; done < floodMegabytes; done += 10) {
    for (let count = 0; count < 10; count++) terminal.write(text)
    await new Promise<void>((parsed) => terminal.write('', parsed))
  }
  const { active } = terminal.buffer
  assert.match(active.getLine(active.length - 2)?.translateToString() ?? '', lastLine)
  terminal.dispose()
}

/** An agent runs the flood before a viewer that has stalled, and meanwhile goes on calling another tool. */
async function runRows(wireroom: Wireroom): Promise<Row[]> {
  const ids = await wireroom.build(
    { Agent: 'agent', Note: 'note', Shell: 'terminal' },
    'Agent - Note',
    'Agent - Shell',
  )
  const agent = await wireroom.actAs(ids.Agent)
  const viewer = await wireroomClient(wireroom, ids.Shell, 'stalled')
  const readNote = () => agent.call('note_read', { node: ids.Note })
  assert.equal(typeof (await readNote()).text, 'string')

  const runner = wireroom.pidOf('runner')
  const before = residentMegabytes(runner)
  let [peak, slowest, over] = [before, 0, false]
  const flood = async () => {
    let result = await agent.call('terminal_run', { node: ids.Shell, command: floodOf(floodMegabytes) })
    while (result.pending) result = await agent.call('wait', { handle: result.handle })
    over = true
    assert.equal(result.exitCode, 0)
    let { output } = result
    while (result.truncated) {
      result = await agent.call('wait', { handle: result.handle })
      output += result.output
    }
    assert.match(output.slice(-100), lastLine)
  }
  const watch = async () => {
    while (!over) {
      await sleep(100)
      slowest = Math.max(slowest, await millisecondsOf(readNote))
      peak = Math.max(peak, residentMegabytes(runner))
    }
  }
  await Promise.all([flood(), watch()])
  viewer.close()
  const during = `while an agent's command prints ${floodMegabytes} MB`
  return [
    budgetRow(`The runner's growth ${during}`, peak - before, floodMegabytes, 'MB'),
    budgetRow(`The slowest other call ${during}`, slowest, 1000, 'ms'),
  ]
}

async function drainRows(wireroom: Wireroom): Promise<Row[]> {
  const [tmux, ttyd] = [startTmux(wireroom), await startTtyd(wireroom)]
  const clients: Client[] = []
  /** Opens the viewers, and gives the work of draining a flood to those that read. */
  const drainTo = async <M extends Manner>(manners: M[], open: (manner: M) => Promise<Client>) => {
    const viewers = await Promise.all(manners.map(open))
    clients.push(...viewers)
    const reading = viewers.filter((_, index) => manners[index] !== 'stalled')
    return () => drain(reading, floodMegabytes)
  }
  const five: Manner[] = ['raw', 'raw', 'raw', 'raw', 'stalled']
  const times = { ours: [] as number[], parser: [] as number[], tmux: [] as number[], ttyd: [] as number[] }

  try {
    const node = await openTerminal(wireroom)
    const sides = [
      [times.ours, await drainTo(five, (manner) => wireroomClient(wireroom, node, manner))],
      [times.parser, parseAlone],
      [times.tmux, tmux && (await drainTo(five, tmux.client))],
      [times.ttyd, ttyd && (await drainTo(['raw'], ttyd.client))],
    ] as const
    for (let round = 0; round < drainRounds; round++) {
      for (const [samples, work] of round % 2 === 0 ? sides : sides.toReversed()) {
        if (work) samples.push(await sleep(settleMs).then(() => millisecondsOf(work)))
      }
      if (tmux) assert.match(tmux.screen(), lastLine)
    }
  } finally {
    for (const client of clients) client.close()
    tmux?.stop()
    ttyd?.stop()
  }

  const work = `Draining ${floodMegabytes} MB to 5 viewers, one stalled, against`
  const { ours } = times
  const ttydWork = `${work} ttyd, with 1 viewer and no parsing`
  return [
    timeRow(`${work} xterm's parser alone`, { ours, peer: times.parser }, 1 / 0.8),
    tmux
      ? timeRow(`${work} tmux`, { ours, peer: times.tmux }, 1)
      : unmeasuredRow(`${work} tmux`, 1, remedies.tmux),
    forScale(
      ttyd ? timeRow(ttydWork, { ours, peer: times.ttyd }, 1) : unmeasuredRow(ttydWork, 1, remedies.ttyd),
    ),
  ]
}

export async function terminalFlood(): Promise<Row[]> {
  return [...(await withWireroom(runRows)), ...(await withWireroom(drainRows))]
}
