// Connects the `pg` driver as `psql` would connect. By itself, the driver gives `sslmode` other meanings.
import type { ConnectionOptions } from 'node:tls'
import { lacksTls, type TlsOptions, tlsOf, tlsOptionsOf } from './database-tls.ts'

export interface PostgresConfig {
  connectionString: string
  ssl: ConnectionOptions | false
  sslnegotiation: 'direct' | 'postgres'
}

function configOf(href: string, tls?: TlsOptions): PostgresConfig {
  const url = new URL(href)
  const { searchParams } = url
  const isDirect = tls && searchParams.get('sslnegotiation') === 'direct'
  // The driver would let these override `ssl`.
  for (const name of [...searchParams.keys()]) if (name.startsWith('ssl')) searchParams.delete(name)
  return {
    connectionString: url.href,
    ssl: tls ? { ...tls, ...(!tls.verifyIdentity && { checkServerIdentity: () => undefined }) } : false,
    sslnegotiation: isDirect ? 'direct' : 'postgres',
  }
}

/** Whether the other way, with TLS or without, could do better. A wrong password is never sent twice. */
function isAboutTls({
  code,
  message,
  severity,
  routine,
}: Error & Record<string, string | undefined>): boolean {
  if (severity) return routine === 'ClientAuthentication' || /\b(SSL|TLS)\b/.test(message)
  return /SSL|TLS|CERT|EPROTO|UNABLE_TO_VERIFY/.test(`${code} ${message}`)
}

/** Calls `connect` with each way that the URL allows, in `psql`'s order, until one works. */
export async function withPostgresTls<Connected>(
  href: string,
  env: NodeJS.ProcessEnv,
  connect: (config: PostgresConfig) => Promise<Connected>,
): Promise<Connected> {
  const settings = tlsOf('postgres', href, env)
  const { mode } = settings
  const { searchParams, hostname, protocol } = new URL(href)
  const host = searchParams.getAll('host').at(-1) || decodeURIComponent(hostname) || env.PGHOST
  const plain = () => connect(configOf(href))
  // A Unix socket has no TLS.
  if (mode === 'disable' || protocol === 'socket:' || host?.startsWith('/')) return plain()
  const tls = tlsOptionsOf('postgres', settings)
  const secure = () => connect(configOf(href, tls))
  if (mode !== 'prefer' && mode !== 'allow') return secure()
  const [first, second] = mode === 'prefer' ? [secure, plain] : [plain, secure]
  return first().catch((error) => {
    if (!isAboutTls(error)) throw error
    return second().catch((next) => Promise.reject(lacksTls(next) ? error : next))
  })
}
