// The certificate that a shared server shows: the user's, or else one that it makes and keeps.
import { createPrivateKey, X509Certificate } from 'node:crypto'
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import type { ShareRequest } from '@wireroom/protocol'
import { type Refusal, refuse } from '@wireroom/rules'

export interface Certificate {
  cert: string
  key: string
  /** The host name or address that links use. */
  name: string
  fingerprint: string
  selfSigned: boolean
}

const renewalMs = 30 * 86_400_000

/** There is one for each address, so that a machine that comes back to a network shows what it showed before. */
export async function ownCertificate(data: string, address: string): Promise<Certificate> {
  const path = join(data, 'certificates', `${address}.pem`)
  let pem = await readFile(path, 'utf8').catch(() => '')
  if (!isLasting(pem)) {
    // Loaded only here, since most servers never make one.
    pem = await (await import('./self-sign.ts')).selfSign(address)
    await mkdir(dirname(path), { recursive: true })
    await writeFile(`${path}.new`, pem, { mode: 0o600, flush: true })
    await rename(`${path}.new`, path)
  }
  const fingerprint = new X509Certificate(pem).fingerprint256
  return { cert: pem, key: pem, name: address, fingerprint, selfSigned: true }
}

function isLasting(pem: string): boolean {
  try {
    return Date.parse(parsePair(pem, pem).validTo) > Date.now() + renewalMs
  } catch {
    return false
  }
}

export async function usersCertificate(
  given: NonNullable<ShareRequest['certificate']>,
  address: string,
): Promise<Certificate | Refusal> {
  try {
    const [cert, key] = [await readFile(given.cert, 'utf8'), await readFile(given.key, 'utf8')]
    const parsed = parsePair(cert, key)
    if (Date.parse(parsed.validTo) < Date.now())
      return refuse('invalid', `${given.cert} has expired, so renew it.`)
    const name = (given.name ?? nameIn(parsed, address))?.toLowerCase()
    if (!name) return refuse('invalid', `${given.cert} names no single host, so give one with --hostname.`)
    if (name !== address && !parsed.checkHost(name)) {
      return refuse('invalid', `${given.cert} is not for ${name}, so check --hostname.`)
    }
    return {
      cert,
      key,
      name,
      fingerprint: parsed.fingerprint256,
      selfSigned: parsed.verify(parsed.publicKey),
    }
  } catch (error) {
    const cause = (error as Error).message
    return refuse(
      'invalid',
      `--cert and --key take a certificate and its key as PEM files, with no passphrase (${cause}).`,
    )
  }
}

/** Throws unless the key is the certificate's. */
function parsePair(cert: string, key: string): X509Certificate {
  const parsed = new X509Certificate(cert)
  if (!parsed.checkPrivateKey(createPrivateKey(key))) throw new Error('the key is for another certificate')
  return parsed
}

/** The address if the certificate is for it, or for no host at all. Otherwise its first name that is no wildcard. */
function nameIn(certificate: X509Certificate, address: string): string | undefined {
  const names = [...(certificate.subjectAltName ?? '').matchAll(/DNS:([\w.*-]+)/g)].map(([, name]) => name)
  return certificate.checkIP(address) || names.length === 0
    ? address
    : names.find((name) => !name?.includes('*'))
}
