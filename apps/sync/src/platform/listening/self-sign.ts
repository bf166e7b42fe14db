import 'reflect-metadata'
import { KeyObject, webcrypto } from 'node:crypto'
import * as x509 from '@peculiar/x509'

const dayMs = 86_400_000
/** Apple's systems refuse a certificate that lasts over 825 days. */
const lifeDays = 820

/** A certificate for one IP address, and then its key, as PEM. It can sign no other. */
export async function selfSign(address: string): Promise<string> {
  const algorithm = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' }
  const keys = await webcrypto.subtle.generateKey(algorithm, true, ['sign', 'verify'])
  const certificate = await x509.X509CertificateGenerator.createSelfSigned({
    name: `CN=Wireroom at ${address}`,
    keys,
    signingAlgorithm: algorithm,
    // A guest's clock may be behind.
    notBefore: new Date(Date.now() - dayMs),
    notAfter: new Date(Date.now() + lifeDays * dayMs),
    extensions: [
      new x509.BasicConstraintsExtension(false, undefined, true),
      new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
      new x509.SubjectAlternativeNameExtension([{ type: 'ip', value: address }]),
    ],
  })
  return `${certificate.toString('pem')}\n${KeyObject.from(keys.privateKey).export({ type: 'pkcs8', format: 'pem' })}`
}
