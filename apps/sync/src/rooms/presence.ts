// Yjs awareness, kept by the server so that nobody can speak under another's name or client id.
import { createDecoder, readVarString, readVarUint } from 'lib0/decoding'
import { z } from 'zod'
import type { Client, Visitor } from '../sockets/client.ts'
import { type AwarenessEntry, encodeAwareness } from './messages.ts'
import { Pacer } from './pacer.ts'

interface Seat extends AwarenessEntry {
  person: string
  /** Absent once the client has left. */
  holder?: Client
}

const awarenessState = z.record(z.string(), z.unknown()).nullable()
const stateCharacters = 256 * 1024
const idsPerSocket = 16
/** A departed id stays its person's for this long, since other clients echo the states that they hear. */
const reservedMs = 60_000

export class Presence {
  readonly #seats = new Map<number, Seat>()
  readonly #claims = new WeakMap<Client, Set<number>>()
  readonly #pacer: Pacer<Seat>

  constructor(broadcast: (message: Uint8Array) => void) {
    this.#pacer = new Pacer((seats) => {
      broadcast(encodeAwareness([...new Map(seats.map((seat) => [seat.id, seat])).values()]))
    })
  }

  everyone(): Uint8Array {
    return encodeAwareness([...this.#seats.values()].filter(({ holder }) => holder))
  }

  /** Throws if the update is malformed. */
  receive(client: Client, who: Visitor, update: Uint8Array): void {
    const decoder = createDecoder(update)
    for (let left = readVarUint(decoder); left > 0; left--) {
      const entry = { id: readVarUint(decoder), clock: readVarUint(decoder), json: readVarString(decoder) }
      if (entry.json.length <= stateCharacters) this.#take(client, who, entry)
    }
  }

  leave(client: Client): void {
    for (const id of this.#claims.get(client) ?? []) {
      const seat = this.#seats.get(id)
      if (seat?.holder === client) this.#vacate(seat)
    }
  }

  #take(client: Client, { id: person, name, color }: Visitor, { id, clock, json }: AwarenessEntry): void {
    const seat = this.#seats.get(id)
    if (seat && seat.person !== person) return
    const state = awarenessState.parse(JSON.parse(json))
    if (!state) {
      if (seat?.holder === client) this.#vacate({ ...seat, clock: Math.max(clock, seat.clock) })
      return
    }
    if (seat && clock <= seat.clock) {
      // A client that is back learns that it was thought gone, and so announces itself with a newer clock.
      if (!seat.holder) client.send(encodeAwareness([seat]))
      return
    }

    const claims = this.#claims.get(client) ?? new Set()
    if (!claims.has(id) && claims.size >= idsPerSocket) return
    this.#claims.set(client, claims.add(id))
    const stamped = JSON.stringify({ ...state, user: { id: person, name, color } })
    this.#put({ id, clock, json: stamped, person, holder: client })
  }

  #vacate({ id, clock, person }: Seat): void {
    const vacant = { id, clock, json: 'null', person }
    this.#put(vacant)
    setTimeout(() => this.#seats.get(id) === vacant && this.#seats.delete(id), reservedMs).unref()
  }

  #put(seat: Seat): void {
    this.#seats.set(seat.id, seat)
    this.#pacer.push(seat)
  }
}
