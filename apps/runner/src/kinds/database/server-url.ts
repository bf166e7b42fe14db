import { lacksTls } from '@wireroom/node/database-tls'
import { type Refusal, refuse } from '@wireroom/rules'
import { passwordUnchecked } from './restricted.ts'

const servers = {
  postgres: { title: 'PostgreSQL', schemes: ['postgres', 'postgresql'], port: 5432 },
  mysql: { title: 'MySQL', schemes: ['mysql', 'mariadb'], port: 3306 },
}

export interface ServerUrl {
  href: string
  /** Host, port and database: all of it that people may be shown. */
  address: string
}

/** No refusal quotes what was typed, since any part of a malformed URL may be the password. */
export function parseServerUrl(engine: keyof typeof servers, typed: string): ServerUrl | Refusal {
  const { title, schemes, port } = servers[engine]
  // As it is copied from a `.env` file, and with no host when a socket is named in the query.
  const href = typed
    .trim()
    .replace(/^(?:export\s+)?\w+\s*=\s*/, '')
    .replace(/^(["'])(.*)\1$/, '$2')
    .replace(/^[a-z]+:/i, (scheme) => scheme.toLowerCase())
    .replace(/@\/(?=[^@]*$)/, '@localhost/')
  if (!schemes.some((scheme) => href.startsWith(`${scheme}://`))) {
    return refuse('invalid', `A ${title} URL looks like ${schemes[0]}://user:password@host:${port}/database.`)
  }
  try {
    const url = new URL(href)
    if (url.hash || `${url.pathname}${url.search}`.includes('@')) throw new URIError()
    decodeURIComponent(url.username + url.password + url.hostname)
    return {
      href: url.href,
      address: `${url.hostname || 'localhost'}:${url.port || port}${decodeURIComponent(url.pathname)}`,
    }
  } catch {
    return refuse('invalid', 'That URL is malformed. In a password, write / ? # @ % as %2F %3F %23 %40 %25.')
  }
}

const wrongPassword =
  'The server refused the user name or password. Enter the URL again in the settings, or test the connection there.'
export const isWrongPassword = ({ message }: Refusal): boolean => message === wrongPassword
const unknownDatabase =
  'The server has no such database, or this user may not open it. Check its name in the URL.'
const noAnswer = 'The server does not answer. Check the host and port in the URL, and the network.'
const unknownHost = 'The host name is unknown. Check it in the URL, and check the network.'

const causes: Record<string, string> = {
  '28P01': wrongPassword,
  ER_ACCESS_DENIED_ERROR: wrongPassword,
  ER_ACCESS_DENIED_NO_PASSWORD_ERROR: wrongPassword,
  '3D000': unknownDatabase,
  ER_BAD_DB_ERROR: unknownDatabase,
  ER_DBACCESS_DENIED_ERROR: unknownDatabase,
  ECONNREFUSED: 'Nothing is listening there. Start the server, or check the host and port in the URL.',
  ETIMEDOUT: noAnswer,
  EHOSTUNREACH: noAnswer,
  ENOTFOUND: unknownHost,
  EAI_AGAIN: unknownHost,
}

const noTls =
  'The server offers no TLS, so no password was sent. Turn TLS on there, or enter the URL again without a TLS mode, and confirm that it is unencrypted.'

/** Where it quotes a driver or a server, the password is blanked. */
export function cannotConnect(error: unknown, href: string): Refusal {
  if (lacksTls(error as Error)) return refuse('unavailable', noTls)
  const { code = '', message } = error as Error & { code?: string }
  if (message === passwordUnchecked) return refuse('unavailable', message)
  const { password, searchParams } = new URL(href)
  const passwords = [password, decodeURIComponent(password), searchParams.get('password') ?? ''].filter(
    Boolean,
  )
  const said = passwords.reduce((text, each) => text.replaceAll(each, '***'), message)
  return refuse('unavailable', causes[code] ?? `Connecting failed: ${said}. Check the URL and the server.`)
}
