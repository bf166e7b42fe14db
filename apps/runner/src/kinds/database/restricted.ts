// A URL from a person without machine access must sign in by itself: with its own password, and with none of the
// machine's variables, files, sockets or trusted address.

import { type ServerEngine, tlsOf } from '@wireroom/node/database-tls'
import { type Refusal, refuse } from '@wireroom/rules'

/** The mark is an option of the stored URL, so the two are never apart. */
const mark = 'wireroom-restricted'

export const isRestricted = (href: string): boolean => new URL(href).searchParams.has(mark)

const takesMachineAccess = (cause: string) =>
  `${cause}, so it would sign in as the runner's machine. Only a person with machine access can enter such a URL.`

/** What an engine throws when a server lets a restricted URL in without checking its password. */
export const passwordUnchecked = takesMachineAccess('The server asks this URL for no password')

/** The URL with its mark, unless it plainly relies on the machine. */
export function restricted(engine: ServerEngine, href: string): string | Refusal {
  const url = new URL(href)
  const options = Object.fromEntries(url.searchParams)
  const { host, user, password } = engine === 'postgres' ? options : ({} as typeof options)
  const server = host || decodeURIComponent(url.hostname)
  const { ca, cert, key } = tlsOf(engine, href, {})
  const forbid = (cause: string) => refuse('forbidden', takesMachineAccess(cause))

  if (!server || server.startsWith('/') || 'socket' in options)
    return forbid('This URL names a socket, or no host')
  if (cert || key || (ca && ca !== 'system')) return forbid('This URL names a key or a certificate file')
  if (!(user || url.username) || !(password || url.password))
    return forbid('This URL lacks a user name or a password')

  // Each of these would otherwise come from a variable.
  if (engine === 'postgres') {
    url.port ||= '5432'
    if (url.pathname.length < 2) url.pathname = `/${user ? encodeURIComponent(user) : url.username}`
  }
  url.search += `${url.search && '&'}${mark}`
  return url.href
}

/** The variables that may fill in what a URL leaves out. */
export const variablesFor = (href: string): NodeJS.ProcessEnv => (isRestricted(href) ? {} : process.env)
