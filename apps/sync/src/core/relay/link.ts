import { Peer, type Request, type Responder } from '@wireroom/protocol'
import { type Refusal, refuse } from '@wireroom/rules'
import type { Client } from '../sockets/client.ts'

/** The way to a runner: its own socket, or a tunnel to the server that has it. */
export interface Link {
  runner: string
  peer: Peer
  /** Absent for a tunnel. */
  client?: Client
}

export const runnerOffline = refuse(
  'unavailable',
  'This Workspace\'s runner is not connected. Run "wireroom up" in its project folder.',
)
const runnerBehind = refuse('busy', 'The runner is behind with its requests. Try again in a moment.')

/** The peer to ask, or why not now. */
export function peerOf(link: Link | undefined): Peer | Refusal {
  if (!link) return runnerOffline
  return link.client?.isCongested ? runnerBehind : link.peer
}

export function forward(link: Link | undefined, request: Request, responder: Responder): void {
  const peer = peerOf(link)
  if (peer instanceof Peer) peer.relay(request, responder)
  else responder.end(peer)
}

export function peerOn(
  line: Pick<Client, 'send' | 'onMessage' | 'onClose'>,
  onRequest: (request: Request, responder: Responder) => void,
): Peer {
  const peer = new Peer((frame) => line.send(frame), onRequest)
  line.onMessage((message) => peer.receive(message))
  line.onClose(() => peer.close())
  return peer
}
