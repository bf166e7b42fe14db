// The three WebSockets of the sync server.
import { encode, writeVarUint } from 'lib0/encoding'

export const socketPaths = {
  /** The y-websocket protocol, for people and runners. */
  document: (workspace: string) => `/sync/${workspace}`,
  /** A browser's calls and streams. Sync answers some, and relays the rest to the runner. */
  live: (workspace: string) => `/live/${workspace}`,
  /** A runner's calls and streams. Its token names its Workspace. */
  link: '/link',
}

/** The first number of each message on a document socket. All but `barrier` are y-websocket's own. */
export const documentMessage = { sync: 0, awareness: 1, auth: 2, queryAwareness: 3, barrier: 100 } as const

/**
 * The server sends this same message back, in order, once all that it has received is on disk and all that
 * it has confirmed to anyone has been sent to the asker.
 */
export function encodeBarrier(id: number): Uint8Array<ArrayBuffer> {
  return encode((encoder) => {
    writeVarUint(encoder, documentMessage.barrier)
    writeVarUint(encoder, id)
  })
}

/** Why sync closed a socket. A y-websocket client gives up after 4400 to 4499, and otherwise dials again. */
export const closeCodes = {
  malformed: 4400,
  unauthenticated: 4401,
  /** The `epoch` query parameter names a past of the Workspace that a restore has left behind. */
  staleEpoch: 4409,
  /** Another process linked with the same runner's token. */
  replaced: 4410,
  /** An edit would have taken the Canvas past a limit, which the reason names. None of it was kept. */
  pastLimit: 4413,
  /** The person is still a member, and `GET /api/me` has their new role or machine access. */
  roleChanged: 4503,
  tooSlow: 4508,
} as const
