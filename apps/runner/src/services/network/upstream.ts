// The proxy that the user's own variables name, through which this machine reaches the internet.
import { proxyFor } from '@wireroom/node/proxy'
import { type Destination, nameOfDestination } from './addresses.ts'

/** What a connection carries. The user's proxy is for the web, and ssh or a database's client would not use it. */
export type Scheme = 'http' | 'https' | 'other'

/** Nothing if the destination is to be dialled directly. */
export function upstreamFor(destination: Destination, scheme: Scheme): URL | undefined {
  return scheme === 'other' ? undefined : proxyFor(`${scheme}://${nameOfDestination(destination)}`)
}
