// How soon a key's effect is back at the viewer, against ttyd.
import { setTimeout as sleep } from 'node:timers/promises'
import { forScale, millisecondsOf, type Row, timeRow, unmeasuredRow } from '../support/measure.ts'
import { type Client, exchange, prompt } from './terminal-client.ts'
import {
  openTerminal,
  remedies,
  startBareRelay,
  startTtyd,
  wireroomClient,
  withWireroom,
} from './terminal-peers.ts'

type Open = (manner: 'raw' | 'parsing') => Promise<Client>
/** Opens its terminals, and gives the work of one round, which answers with its samples. */
type Trial = (open: Open) => Promise<() => Promise<number[]>>

const alphabet = 'abcdefghijklmnopqrstuvwxyz'
/** Between keys, so that each finds the last one's work done. */
const keyGapMs = 3
/** Enough keys for V8 to have compiled their path, as it has after some minutes of typing. */
const warmUpKeys = 2000

/** Types the alphabet, each letter after the last one's echo, and then takes it back. */
async function echoTimes(client: Client): Promise<number[]> {
  const times: number[] = []
  for (const key of alphabet) {
    await sleep(keyGapMs)
    times.push(await millisecondsOf(() => exchange(client, key, key)))
  }
  await exchange(client, '\x15', '\x1b[K')
  return times
}

async function warmTerminal(open: Open): Promise<Client> {
  const client = await open('raw')
  for (let count = 0; count < warmUpKeys; count += alphabet.length) {
    for (const key of alphabet) await exchange(client, key, key)
    await exchange(client, '\x15', '\x1b[K')
  }
  return client
}

async function startFlood(client: Client): Promise<void> {
  await exchange(client, 'yes "$(head -n 1 log)"\r', 'compiled')
  await sleep(200)
}

const interrupt = (client: Client) => exchange(client, '\x03', prompt.trim())
/** After a flood, so that one side's repainting and saving do not fall into the other's time. */
const settle = () => sleep(450)

const quietEcho: Trial = async (open) => {
  const typed = await warmTerminal(open)
  return () => echoTimes(typed)
}

const echoBesideFlood: Trial = async (open) => {
  const [typed, flooded] = [await warmTerminal(open), await open('raw')]
  return async () => {
    await startFlood(flooded)
    const times = [...(await echoTimes(typed)), ...(await echoTimes(typed))]
    await interrupt(flooded).then(settle)
    return times
  }
}

const interruptSeenBy =
  (manner: 'raw' | 'parsing'): Trial =>
  async (open) => {
    const flooded = await open(manner)
    return async () => {
      await startFlood(flooded)
      const time = await millisecondsOf(() => interrupt(flooded))
      await settle()
      return [time]
    }
  }

const trials = [
  { work: 'Keystroke echo, quiet', trial: quietEcho, rounds: 20, atMost: 1.5 },
  { work: 'Keystroke echo, beside a flooding terminal', trial: echoBesideFlood, rounds: 5, atMost: 1 },
  { work: 'Ctrl+C to the prompt in a flood', trial: interruptSeenBy('raw'), rounds: 15, atMost: 1 },
  {
    work: 'Ctrl+C to the prompt, once the viewer has parsed it',
    trial: interruptSeenBy('parsing'),
    rounds: 5,
  },
]

export const terminalKeys = (): Promise<Row[]> =>
  withWireroom(async (wireroom) => {
    const [ttyd, relay] = [await startTtyd(wireroom), await startBareRelay(wireroom)]
    const ours: Open = async (manner) => wireroomClient(wireroom, await openTerminal(wireroom), manner)
    const rows: Row[] = []
    try {
      for (const { work, trial, rounds, atMost } of trials) {
        const name = `${work}, against ttyd`
        const row = ttyd
          ? timeRow(name, await compare(trial, rounds, ours, ttyd.client), atMost ?? 1)
          : unmeasuredRow(name, atMost ?? 1, remedies.ttyd)
        rows.push(atMost ? row : forScale(row))
      }
      const floor = 'Keystroke echo, quiet, against two Node processes that only pass bytes on'
      return [...rows, forScale(timeRow(floor, await compare(quietEcho, 20, ours, relay.client), 1))]
    } finally {
      ttyd?.stop()
      relay.stop()
    }
  })

/** Runs a trial's rounds on both sides in turn. */
async function compare(
  trial: Trial,
  rounds: number,
  ours: Open,
  peer: Open,
): Promise<{ ours: number[]; peer: number[] }> {
  const clients: Client[] = []
  const sideOf = async (open: Open) => {
    const round = await trial(async (manner) => {
      const client = await open(manner)
      clients.push(client)
      return client
    })
    return { round, times: [] as number[] }
  }
  const sides = [await sideOf(ours), await sideOf(peer)] as const
  for (let count = 0; count < rounds; count++) {
    for (const { round, times } of count % 2 === 0 ? sides : sides.toReversed())
      times.push(...(await round()))
  }
  for (const client of clients) client.close()
  return { ours: sides[0].times, peer: sides[1].times }
}
