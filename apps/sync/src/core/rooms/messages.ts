// The y-websocket messages that the server sends.
import { documentMessage } from '@wireroom/protocol'
import { encode, writeVarString, writeVarUint, writeVarUint8Array } from 'lib0/encoding'

export const syncStep = { ask: 0, answer: 1, update: 2 } as const

export function encodeSync(step: keyof typeof syncStep, payload: Uint8Array): Uint8Array {
  return encode((encoder) => {
    writeVarUint(encoder, documentMessage.sync)
    writeVarUint(encoder, syncStep[step])
    writeVarUint8Array(encoder, payload)
  })
}

export interface AwarenessEntry {
  id: number
  clock: number
  /** `null`, as JSON, once the client has left. */
  json: string
}

export function encodeAwareness(entries: readonly AwarenessEntry[]): Uint8Array {
  const payload = encode((encoder) => {
    writeVarUint(encoder, entries.length)
    for (const { id, clock, json } of entries) {
      writeVarUint(encoder, id)
      writeVarUint(encoder, clock)
      writeVarString(encoder, json)
    }
  })
  return encode((encoder) => {
    writeVarUint(encoder, documentMessage.awareness)
    writeVarUint8Array(encoder, payload)
  })
}
