import fc from 'fast-check'
import { encode, writeAny } from 'lib0/encoding'
import { expect, test } from 'vitest'
import { openLocalBus } from '../../platform/bus/local.ts'
import { decode } from '../../platform/bus/redis.ts'
import type { Subscribers } from '../../platform/bus/subscribers.ts'
import { damaged, fuzzing } from '../../testing/damage.ts'
import { Tunnels } from './tunnels.ts'

const packets = [0, 1, 2, 3].map((number) =>
  encode((encoder) => {
    const contents = number === 0 ? { opens: 'workspace' } : { frame: Uint8Array.of(number) }
    writeAny(encoder, { from: 'far', tunnel: 'one', number, ...contents })
  }),
)

test('whatever the bus damages, drops or repeats, a tunnel gives frames in turn or none, and then ends', () => {
  let given = 0
  const fate = (packet: Uint8Array) =>
    fc.oneof(
      { weight: 3, arbitrary: fc.constant([packet]) },
      {
        weight: 1,
        arbitrary: fc.array(fc.oneof(damaged(...packets), fc.constantFrom(...packets)), { maxLength: 2 }),
      },
    )
  const inTurn = fc.property(fc.tuple(...packets.map(fate)), (arrivals) => {
    const hub = new Set<Subscribers>()
    const rounds: (() => void)[] = []
    const { signal } = new AbortController()
    const cluster = {
      bus: openLocalBus(hub),
      server: 'near',
      signal,
      everyRound: (task) => rounds.push(task),
    }
    const opened: { numbers: number[]; isOpen: boolean }[] = []
    let arriving: unknown
    new Tunnels(cluster, (tunnel) => {
      const seen = { numbers: [], isOpen: true }
      opened.push(seen)
      tunnel.onMessage(() => seen.numbers.push(arriving.number))
      tunnel.onClose(() => {
        seen.isOpen = false
      })
    })
    for (const payload of arrivals.flat()) {
      arriving = decode(payload)
      for (const server of hub) server.deliver('server:near', arriving)
    }
    for (let round = 0; round < 6; round++) for (const task of rounds) task()

    for (const { numbers, isOpen } of opened) {
      expect(numbers).toEqual([...new Set(numbers)].sort())
      expect(isOpen).toBe(false)
      given += numbers.length
    }
  })
  fc.assert(inTurn, fuzzing(500))
  expect(given).toBeGreaterThan(100)
})
