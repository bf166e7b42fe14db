import { getNetwork, networkRequest, setNetwork } from '@wireroom/protocol'
import { Failure } from '../failure.ts'
import { granted } from '../server/control.ts'
import { reach } from './running.ts'

/** Opens the running server to a network, or closes it again. No session ends. */
export async function share(
  named: string | undefined,
  { data, off, json }: { data: string; off?: boolean; json?: boolean },
): Promise<void> {
  const { peer } = await reach(data)
  const { shared, addresses, canShare } = await granted(peer.call(getNetwork, {}))
  const address = off ? null : (named ?? shared ?? addresses[0])
  if (address === undefined && canShare)
    throw new Failure('This machine is on no network, so connect it first.')
  const request = networkRequest.safeParse({ address: address ?? null })
  if (request.error) throw new Failure(request.error.issues[0]?.message)

  const state = await granted(peer.call(setNetwork, request.data))
  const forPeople = state.shared
    ? `Wireroom is now also at ${state.url}, and new invitations lead there. That is plain HTTP, for a network that you trust.\n"wireroom share --off" closes it.`
    : 'Only this machine can reach Wireroom.'
  console.log(json ? JSON.stringify(state) : forPeople)
}
