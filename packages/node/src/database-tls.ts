// What a server's URL says about TLS, with the meanings that `psql` and `mysql` give it.
import { existsSync, readFileSync, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { rootCertificates } from 'node:tls'

export type ServerEngine = 'postgres' | 'mysql'
export type TlsMode = 'disable' | 'allow' | 'prefer' | 'require' | 'verify-ca' | 'verify-full'

/** Files are given by their paths. */
export interface TlsSettings {
  mode: TlsMode
  /** The URL's own word for the mode, if it is none that is known. */
  unknownMode?: string
  ca?: string
  cert?: string
  key?: string
}

export interface TlsOptions {
  rejectUnauthorized: boolean
  verifyIdentity: boolean
  ca?: string[]
  cert?: string
  key?: string
}

const modes = new Map<string, TlsMode>([
  ...(['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full'] as const).map(
    (mode) => [mode, mode] as const,
  ),
  ['disabled', 'disable'],
  ['preferred', 'prefer'],
  ['required', 'require'],
  ['no-verify', 'require'],
  ['verify-identity', 'verify-full'],
])

/** A URL's options, however they are spelt: `ssl-mode`, `ssl_mode` and `sslMode` are all `sslmode`. */
const optionsOf = (href: string): Record<string, string | undefined> =>
  Object.fromEntries(
    [...new URL(href).searchParams].map(([name, value]) => [name.toLowerCase().replace(/[-_]/g, ''), value]),
  )

export function tlsOf(engine: ServerEngine, href: string, env: NodeJS.ProcessEnv): TlsSettings {
  const { sslmode, ssl, sslrootcert, sslca, sslcert: cert, sslkey: key, sslnegotiation } = optionsOf(href)
  const ca = engine === 'postgres' ? sslrootcert : (sslca ?? sslrootcert)
  // Node's drivers have `ssl=true`.
  const switched =
    ssl === undefined
      ? undefined
      : /^(false|0)$/.test(ssl)
        ? 'disable'
        : ssl === 'no-verify'
          ? ssl
          : 'verify-full'
  const implied =
    ca === 'system'
      ? 'verify-full'
      : ca
        ? 'verify-ca'
        : cert || sslnegotiation === 'direct'
          ? 'require'
          : undefined
  const word = sslmode || switched || implied || (engine === 'postgres' && env.PGSSLMODE) || 'prefer'
  const mode = modes.get(word.toLowerCase().replace('_', '-'))
  if (!mode)
    return { mode: engine === 'postgres' ? 'verify-full' : 'prefer', unknownMode: word, ca, cert, key }
  // Only PostgreSQL checks a certificate for having been given an authority.
  const isChecked = engine === 'postgres' || mode.startsWith('verify')
  return { mode, ca: isChecked ? ca : undefined, cert, key }
}

const systemBundles = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/cert.pem',
]

function read(path: string): string {
  const expanded = path.replace(/^~(?=\/)/, homedir)
  if (!statSync(expanded).isFile()) throw new Error(`${path} is not a file`)
  return readFileSync(expanded, 'utf8')
}

function systemAuthorities(...more: (string | undefined)[]): string[] {
  const { SSL_CERT_FILE = systemBundles.find(existsSync), NODE_EXTRA_CA_CERTS } = process.env
  const files = [SSL_CERT_FILE, NODE_EXTRA_CA_CERTS, ...more].flatMap((path) =>
    path && existsSync(path) ? read(path) : [],
  )
  return [...rootCertificates, ...files]
}

/** Reads the files that the settings name. It throws if they make no sense together. */
export function tlsOptionsOf(engine: ServerEngine, { mode, ca, cert, key }: TlsSettings): TlsOptions {
  const own = { ...(cert && { cert: read(cert) }), ...(key && { key: read(key) }) }
  const checked = (authorities: string[], verifyIdentity: boolean) => ({
    ...own,
    rejectUnauthorized: true,
    verifyIdentity,
    ca: authorities,
  })
  if (ca === 'system' && mode !== 'verify-full')
    throw new Error('sslrootcert=system takes sslmode=verify-full')
  if (ca && ca !== 'system') return checked([read(ca)], mode === 'verify-full')
  if (!mode.startsWith('verify')) return { ...own, rejectUnauthorized: false, verifyIdentity: false }

  const usual = engine === 'postgres' && !ca ? join(homedir(), '.postgresql/root.crt') : undefined
  if (mode === 'verify-ca' && usual && existsSync(usual)) return checked([read(usual)], false)
  // Anyone can get a certificate from a public authority, so with those the name is always checked.
  return checked(systemAuthorities(usual), true)
}

/** Whether a driver's error says that the server offers no TLS. */
export const lacksTls = ({ code, message }: Error & { code?: string }): boolean =>
  code === 'HANDSHAKE_NO_SSL_SUPPORT' || message === 'The server does not support SSL connections'
