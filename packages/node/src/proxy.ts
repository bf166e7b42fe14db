// For Node alone: going through the proxy that the user's own variables name.
import { once } from 'node:events'
import {
  type ClientRequest,
  request as httpRequest,
  type IncomingMessage,
  type OutgoingHttpHeaders,
  type RequestOptions,
} from 'node:http'
import { request as httpsRequest } from 'node:https'
import type { Socket } from 'node:net'
import { urlToHttpOptions } from 'node:url'
import { getProxyForUrl } from 'proxy-from-env'

/** Nothing if the address is to be dialled directly. */
export function proxyFor(url: string): URL | undefined {
  const address = getProxyForUrl(url)
  return URL.canParse(address) ? new URL(address) : undefined
}

export function requestThrough(proxy: URL, options: RequestOptions): ClientRequest {
  const { protocol, username, password } = proxy
  if (!/^https?:$/.test(protocol))
    throw new Error(`the proxy in this machine's variables is not an HTTP proxy`)
  const headers = { ...options.headers } as OutgoingHttpHeaders
  if (username) {
    const login = Buffer.from(decodeURIComponent(`${username}:${password}`))
    headers['proxy-authorization'] = `Basic ${login.toString('base64')}`
  }
  const request = protocol === 'https:' ? httpsRequest : httpRequest
  const { hostname: host, port } = urlToHttpOptions(proxy)
  // The certificate to check is the proxy's, and not that of the host in the request's headers.
  return request({ ...options, host, port, headers, agent: false, servername: host ?? undefined })
}

/** `path` is a host and a port. */
export async function tunnelThrough(proxy: URL, path: string, signal?: AbortSignal): Promise<Socket> {
  const request = requestThrough(proxy, { method: 'CONNECT', path, headers: { host: path }, signal }).end()
  const [{ statusCode }, socket, head] = (await once(request, 'connect')) as [IncomingMessage, Socket, Buffer]
  if (statusCode !== 200) {
    socket.destroy()
    throw new Error(`this machine's proxy answered ${statusCode}`)
  }
  socket.unshift(head)
  return socket
}
