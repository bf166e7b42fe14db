// The proxy that the user's own variables name, through which this machine reaches the internet.
import { once } from 'node:events'
import type { ClientRequest } from 'node:http'
import {
  request as httpRequest,
  type IncomingMessage,
  type OutgoingHttpHeaders,
  type RequestOptions,
} from 'node:http'
import { request as httpsRequest } from 'node:https'
import type { Socket } from 'node:net'
import { getProxyForUrl } from 'proxy-from-env'
import { type Destination, destinationOf, nameOfDestination } from './addresses.ts'

/** What a connection carries. The user's proxy is for the web, and ssh or a database's client would not use it. */
export type Scheme = 'http' | 'https' | 'other'

/** Nothing if the destination is to be dialled directly. */
export function upstreamFor(destination: Destination, scheme: Scheme): URL | undefined {
  if (scheme === 'other') return undefined
  const address = getProxyForUrl(`${scheme}://${nameOfDestination(destination)}`)
  return URL.canParse(address) ? new URL(address) : undefined
}

export function requestThrough(upstream: URL, options: RequestOptions): ClientRequest {
  const { protocol, username, password, href } = upstream
  if (!/^https?:$/.test(protocol))
    throw new Error(`the proxy in this machine's variables is not an HTTP proxy`)
  const headers = { ...options.headers } as OutgoingHttpHeaders
  if (username) {
    const login = Buffer.from(decodeURIComponent(`${username}:${password}`))
    headers['proxy-authorization'] = `Basic ${login.toString('base64')}`
  }
  const request = protocol === 'https:' ? httpsRequest : httpRequest
  const { host, port } = destinationOf(href)
  // The certificate to check is the proxy's, and not that of the host in the request's headers.
  return request({ ...options, host, port, headers, agent: false, servername: host })
}

export async function tunnelThrough(upstream: URL, destination: Destination): Promise<Socket> {
  const path = nameOfDestination(destination)
  const request = requestThrough(upstream, { method: 'CONNECT', path, headers: { host: path } }).end()
  const [{ statusCode }, socket, head] = (await once(request, 'connect')) as [IncomingMessage, Socket, Buffer]
  if (statusCode !== 200) {
    socket.destroy()
    throw new Error(`this machine's proxy answered ${statusCode}`)
  }
  socket.unshift(head)
  return socket
}
