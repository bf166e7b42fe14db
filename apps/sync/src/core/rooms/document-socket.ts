// The server's side of the y-websocket protocol, and of the barrier.
import { limits } from '@wireroom/graph'
import { closeCodes, documentMessage, encodeBarrier } from '@wireroom/protocol'
import { createDecoder, readVarUint, readVarUint8Array } from 'lib0/decoding'
import { probes } from '../../platform/logging/probes.ts'
import type { Client } from '../sockets/client.ts'
import { PastLimit } from './bounds.ts'
import { syncStep } from './messages.ts'
import type { Room } from './room.ts'

/** The limit on a client's answer, which can be a whole Canvas. */
export const firstSyncBytes = 8 * limits.frameBytes
const waitingBarrierLimit = 10_000

export function serveDocument(client: Client, room: Room, mayWrite: boolean): void {
  const { who } = client
  /** Set once an update has come too early: the barriers that wait for the client's whole state. */
  let heldBarriers: number[] | undefined
  let waitingBarriers = 0

  async function pass(barrier: number): Promise<void> {
    const since = performance.now()
    // A tool call waits for a runner's. A page asks after every edit, and a crowd of them must share commits.
    await room.settled({ hurry: who.type === 'runner' })
    probes.emit('barrier', performance.now() - since)
    waitingBarriers--
    client.send(encodeBarrier(barrier))
  }

  function onBarrier(barrier: number): void {
    if (++waitingBarriers > waitingBarrierLimit) client.close(closeCodes.tooSlow, 'Too many barriers wait.')
    else if (heldBarriers) heldBarriers.push(barrier)
    else void pass(barrier)
  }

  function onSync(step: number, payload: Uint8Array): void {
    try {
      takeStep(step, payload)
    } catch (error) {
      if (!(error instanceof PastLimit)) throw error
      client.close(closeCodes.pastLimit, error.message)
    }
  }

  function takeStep(step: number, payload: Uint8Array): void {
    if (step === syncStep.ask) client.send(room.answer(payload))
    else if (step > syncStep.update) throw new Error(`Sync step ${step} is unknown.`)
    else if (!mayWrite) return
    else if (step === syncStep.answer) {
      room.receive(payload, client, { whole: true })
      for (const barrier of heldBarriers ?? []) void pass(barrier)
      heldBarriers = undefined
    } else if (payload.length > limits.frameBytes) client.close(1009, 'An update holds 8 MB at most.')
    else if (!room.receive(payload, client) && !heldBarriers) {
      heldBarriers = []
      client.send(room.question())
    }
  }

  client.onMessage((message) => {
    const decoder = createDecoder(message)
    // A type from a newer version is ignored.
    const type = readVarUint(decoder)
    if (type === documentMessage.sync) onSync(readVarUint(decoder), readVarUint8Array(decoder))
    if (type === documentMessage.barrier) onBarrier(readVarUint(decoder))
    if (type === documentMessage.queryAwareness) client.send(room.presence.everyone())
    if (type === documentMessage.awareness && who.type === 'person') {
      room.presence.receive(client, who, readVarUint8Array(decoder))
    }
  })

  room.join(client)
  if (mayWrite) client.send(room.question())
  client.send(room.presence.everyone())
}
