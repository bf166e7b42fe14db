import { resolve } from 'node:path'
import {
  getNetwork,
  type NetworkState,
  type ShareRequest,
  setNetwork,
  shareRequest,
} from '@wireroom/protocol'
import { Failure } from '../platform/failure.ts'
import { granted } from '../services/server/control.ts'
import { reach } from './running.ts'

interface ShareOptions {
  data: string
  off?: boolean
  plain?: boolean
  cert?: string
  key?: string
  hostname?: string
  json?: boolean
}

/** Opens the running server to a network, or closes it again. No session ends. */
export async function share(named: string | undefined, options: ShareOptions): Promise<void> {
  const { data, off, plain, json } = options
  const certificate = certificateIn(options)
  const { peer } = await reach(data)
  const { shared, addresses, canShare } = await granted(peer.call(getNetwork, {}))
  const address = off ? null : (named ?? shared ?? addresses[0])
  if (address === undefined && canShare)
    throw new Failure('This machine is on no network, so connect it first.')
  const request = shareRequest.safeParse({ address: address ?? null, plain, certificate })
  if (request.error) throw new Failure(request.error.issues[0]?.message)

  const state = await granted(peer.call(setNetwork, request.data))
  console.log(json ? JSON.stringify(state) : describe(state))
}

function certificateIn({ cert, key, hostname, plain }: ShareOptions): ShareRequest['certificate'] {
  if (!cert && !key && !hostname) return undefined
  if (plain) throw new Failure('--plain uses no certificate, so leave out one or the other.')
  if (!cert || !key) throw new Failure('A certificate of your own takes both --cert and --key.')
  return { cert: resolve(cert), key: resolve(key), name: hostname }
}

function describe({ url, shared, fingerprint, selfSigned }: NetworkState): string {
  if (!shared) return 'Only this machine can reach Wireroom.'
  const check = selfSigned
    ? 'A browser warns that it does not know the certificate. Go on only if it shows this SHA-256 fingerprint:'
    : "The certificate's SHA-256 fingerprint is:"
  return [
    `Wireroom is now also at ${url}, and new invitations lead there.`,
    fingerprint ? `${check}\n\n  ${fingerprint}\n` : 'That is plain HTTP, for a network that you trust.',
    '"wireroom share --off" closes it.',
  ].join('\n')
}
