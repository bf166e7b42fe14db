// Terminals under a flood of coloured output, against tmux, ttyd and xterm's parser alone.
import assert from 'node:assert/strict'
import { setTimeout as sleep } from 'node:timers/promises'
import xterm from '@xterm/headless'
import { findProgram } from '../e2e/support/needs.ts'
import { startWireroom, type Wireroom } from '../e2e/support/wireroom.ts'
import { alternate, budgetRow, median, millisecondsOf, type Row, timeRow } from './measure.ts'
import { residentMegabytes } from './process-use.ts'
import { box, type Client, grid, prompt, startTmux, startTtyd, wireroomClient } from './terminal-peers.ts'

const floodMegabytes = 100
/** The comparisons run many times over, so each takes a part of the flood. */
const drainMegabytes = 20
const drainRounds = 3

/** One megabyte, like a build's log. */
const log = Array.from({ length: 10_000 }, (_, index) => {
  const [number, colour] = [`${index}`.padStart(5, '0'), 31 + (index % 6)]
  return `\x1b[2m${number}\x1b[m \x1b[1;${colour}mcompiled\x1b[m ${`src/module/${number}.ts `.repeat(4).slice(0, 69)}\n`
}).join('')

const floodOf = (megabytes: number) => `cat${' log'.repeat(megabytes)}`
let drains = 0

async function drain(clients: Client[], megabytes = drainMegabytes): Promise<void> {
  // The shell puts the last line together, so that neither the command's echo nor a repaint is taken for it.
  const seen = clients.map((client) => client.sees(`drained-${drains}-end`))
  clients[0]?.type(`${floodOf(megabytes)}; printf 'drained-%s-end\\n' ${drains++}\r`)
  await Promise.all(seen)
}

async function parseAlone(): Promise<void> {
  const terminal = new xterm.Terminal({ ...grid, scrollback: 10_000 })
  const text = log.replaceAll('\n', '\r\n')
  for (let done = 0; done < drainMegabytes; done += 10) {
    for (let count = 0; count < 10; count++) terminal.write(text)
    await new Promise<void>((parsed) => terminal.write('', parsed))
  }
  terminal.dispose()
}

async function echo(client: Client): Promise<void> {
  const seen = client.sees('x')
  client.type('x')
  await seen
}

async function interruptTime(client: Client): Promise<number> {
  client.type('yes "$(head -n 1 log)"\r')
  await sleep(500)
  return millisecondsOf(() => {
    const back = client.sees(prompt.trim())
    client.type('\x03')
    return back
  })
}

async function openTerminal(wireroom: Wireroom): Promise<string> {
  const { refs } = await wireroom.batch({ op: 'create', ref: 'new', kind: 'terminal', label: 'Shell', box })
  return refs.new ?? ''
}

async function memoryRows(wireroom: Wireroom): Promise<Row[]> {
  const runner = wireroom.pidOf('runner')
  const fill = async () => {
    const client = await wireroomClient(wireroom, await openTerminal(wireroom))
    await drain([client], 2)
    client.close()
  }
  // The first one also pays for compiled code and a larger heap.
  await fill()
  // Idle time lets the runner collect its garbage.
  await sleep(5000)
  const before = residentMegabytes(runner)
  const count = 8
  for (let made = 0; made < count; made++) await fill()
  await sleep(15_000)
  const each = (residentMegabytes(runner) - before) / count
  return [budgetRow(`Memory of a Terminal with full scrollback, ${grid.cols} columns`, each, 25, 'MB')]
}

/** An agent runs the flood before a viewer that has stalled, and meanwhile goes on calling another tool. */
async function runRows(wireroom: Wireroom): Promise<Row[]> {
  const ids = await wireroom.build(
    { Agent: 'agent', Note: 'note', Shell: 'terminal' },
    'Agent - Note',
    'Agent - Shell',
  )
  const agent = await wireroom.actAs(ids.Agent)
  const viewer = await wireroomClient(wireroom, ids.Shell, true)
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
    assert.match(output.slice(-100), /^09999 compiled/m)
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

async function drainRows(wireroom: Wireroom, tmux: Peers['tmux'], ttyd: Peers['ttyd']): Promise<Row[]> {
  const node = await openTerminal(wireroom)
  const five = (open: (stalled: boolean) => Promise<Client>) =>
    Promise.all([false, false, false, false, true].map(open))
  const ours = await five((stalled) => wireroomClient(wireroom, node, stalled))
  const [tmuxClients, ttydClient] = [tmux && (await five(tmux.client)), await ttyd?.client()]

  const times = { ours: [] as number[], parser: [] as number[], tmux: [] as number[], ttyd: [] as number[] }
  for (let round = 0; round < drainRounds; round++) {
    times.ours.push(await millisecondsOf(() => drain(ours.slice(0, 4))))
    times.parser.push(await millisecondsOf(parseAlone))
    if (tmuxClients) times.tmux.push(await millisecondsOf(() => drain(tmuxClients.slice(0, 4))))
    if (ttydClient) times.ttyd.push(await millisecondsOf(() => drain([ttydClient])))
  }
  for (const client of [...ours, ...(tmuxClients ?? []), ttydClient]) client?.close()

  const work = `Draining ${drainMegabytes} MB to 5 viewers, one stalled, against`
  const against = (name: string, peer: number[], atMost: number) =>
    peer.length > 0 ? [timeRow(`${work} ${name}`, { ours: times.ours, peer }, atMost)] : []
  return [
    ...against("xterm's parser alone", times.parser, 1 / 0.8),
    ...against('tmux', times.tmux, 1),
    ...against('ttyd, with 1 viewer and no parsing', times.ttyd, 1).map((row) => ({
      ...row,
      target: 'none, for scale',
      met: true,
    })),
  ]
}

async function keyRows(wireroom: Wireroom, ttyd: NonNullable<Peers['ttyd']>): Promise<Row[]> {
  const pairOf = async (open: () => Promise<Client>) => ({ typed: await open(), flooded: await open() })
  const ours = await pairOf(async () => wireroomClient(wireroom, await openTerminal(wireroom)))
  const peer = await pairOf(ttyd.client)
  const quiet = await alternate(
    500,
    () => echo(ours.typed),
    () => echo(peer.typed),
  )

  const [beside, interrupts] = [0, 1].map(() => ({ ours: [] as number[], peer: [] as number[] }))
  assert(beside && interrupts)
  for (let round = 0; round < 5; round++) {
    for (const [side, { typed, flooded }] of [['ours', ours] as const, ['peer', peer] as const]) {
      const interrupted = interruptTime(flooded)
      await sleep(100)
      const echoes: number[] = []
      for (const end = performance.now() + 350; performance.now() < end; await sleep(5)) {
        echoes.push(await millisecondsOf(() => echo(typed)))
      }
      beside[side].push(median(echoes))
      interrupts[side].push(await interrupted)
    }
  }
  for (const client of [ours, peer].flatMap(Object.values)) client.close()
  return [
    timeRow('Keystroke echo, quiet, against ttyd', quiet, 1.5),
    timeRow('Keystroke echo, beside a flooding terminal, against ttyd', beside, 1),
    timeRow('Ctrl+C to the prompt in a flood, against ttyd', interrupts, 1),
  ]
}

interface Peers {
  tmux?: ReturnType<typeof startTmux>
  ttyd?: Awaited<ReturnType<typeof startTtyd>>
}

/** A peer that is not on PATH is named, and its rows are left out. */
async function peerRows(wireroom: Wireroom): Promise<Row[]> {
  const [tmuxPath, ttydPath] = ['tmux', 'ttyd'].map(
    (name) =>
      findProgram(name) ?? void console.error(`Left out: the rows against ${name}, which is not installed.`),
  )
  const tmux = tmuxPath ? startTmux(tmuxPath, wireroom) : undefined
  const ttyd = ttydPath ? await startTtyd(ttydPath, wireroom) : undefined
  try {
    const keys = ttyd ? await keyRows(wireroom, ttyd) : []
    return [...(await drainRows(wireroom, tmux, ttyd)), ...keys]
  } finally {
    tmux?.stop()
    ttyd?.stop()
  }
}

/** Each part gets a fresh runner, since an earlier flood leaves room in the heap and scrollback to save. */
export async function terminalFlood(): Promise<Row[]> {
  const rows: Row[] = []
  for (const measure of [runRows, memoryRows, peerRows]) {
    const wireroom = await startWireroom({ files: { log, '../home/.bashrc': `PS1='${prompt}'` } })
    rows.push(...(await measure(wireroom).finally(() => wireroom.dispose())))
  }
  return rows
}
