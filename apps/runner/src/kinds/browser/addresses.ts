// What a Browser Node may open.
import type { LookupAddress } from 'node:dns'
import { lookup } from 'node:dns/promises'
import { BlockList } from 'node:net'
import { networkInterfaces } from 'node:os'
import { type Refusal, refuse } from '@wireroom/rules'

/** An address as people type it. With no scheme, a host with a port, or a local one, is http. */
export function parseAddress(typed: string): URL | Refusal {
  const text = typed.trim()
  const hasScheme = /^[a-z][a-z\d+.-]*:(?!\d+([/?#]|$))/i.test(text)
  const isLocal = /^(([^/?#]*\.)?localhost|[\d.]+|\[.*\]|[^/?#]*:\d+)([/?#]|$)/i.test(text)
  const whole = hasScheme ? text : `${isLocal ? 'http' : 'https'}://${text}`
  if (text.startsWith('/') || !URL.canParse(whole))
    return refuse('invalid', `"${text.slice(0, 200)}" is not a web address.`)
  const url = new URL(whole)
  return /^https?:$/.test(url.protocol)
    ? url
    : refuse('forbidden', 'A Browser Node opens only http and https addresses.')
}

/** For showing to everyone. Chromium remembers the name and password for the site. */
export const withoutSignIn = (address: string): string =>
  Object.assign(new URL(address), { username: '', password: '' }).href

export interface Destination {
  host: string
  port: number
}

export function destinationOf(address: string): Destination {
  const { hostname, port, protocol } = new URL(address)
  return {
    host: hostname.replace(/^\[|\]$/g, ''),
    port: Number(port || (protocol.endsWith('s:') ? 443 : 80)),
  }
}

/** Browsers take every name under `localhost` for this machine, which the system may not. */
const resolve = (host: string) =>
  lookup(/(^|\.)localhost\.?$/i.test(host) ? 'localhost' : host, { all: true })
const familyOf = (address: string) => (address.includes(':') ? 'ipv6' : 'ipv4')

/** A `BlockList` compares addresses by value, and knows the IPv6 form of an IPv4 one. */
function thisMachine(): BlockList {
  const list = new BlockList()
  list.addSubnet('127.0.0.0', 8)
  list.addSubnet('0.0.0.0', 8)
  list.addSubnet('::', 127, 'ipv6')
  for (const { address } of Object.values(networkInterfaces()).flatMap((each) => each ?? []))
    list.addAddress(address, familyOf(address))
  return list
}

/** The addresses behind a destination, unless one is Wireroom's. Connect to these, and look nothing up again. */
export async function admit(
  { host, port }: Destination,
  own: Destination[],
): Promise<LookupAddress[] | Refusal> {
  const addresses = await resolve(host)
  for (const server of own.filter((each) => each.port === port)) {
    const closed = thisMachine()
    // A public name that this machine cannot look up must not close its port, often 443, everywhere.
    const theirs = server.host === host ? addresses : await resolve(server.host).catch(() => [])
    for (const { address } of theirs) closed.addAddress(address, familyOf(address))
    if (addresses.some(({ address }) => closed.check(address, familyOf(address))))
      return refuse('forbidden', `Port ${port} is Wireroom's own, and a Browser Node never opens it.`)
  }
  return addresses
}
