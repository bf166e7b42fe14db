import { tlsOf, tlsOptionsOf } from '@wireroom/node/database-tls'
import { expect, test } from 'vitest'
import { serverOf } from './encryption.ts'

test.each([
  ['postgres', '', 'prefer'],
  ['postgres', 'ssl=true', 'verify-full'],
  ['postgres', 'ssl=0', 'disable'],
  ['postgres', 'sslrootcert=system', 'verify-full'],
  ['postgres', 'sslrootcert=/ca.pem', 'verify-ca'],
  ['postgres', 'sslmode=prefer&sslmode=require', 'require'],
  ['mysql', 'sslMode=VERIFY_CA', 'verify-ca'],
  ['mysql', 'ssl-mode=preferred&sslmode=require', 'require'],
  ['mysql', 'ssl={"rejectUnauthorized":true}', 'verify-full'],
] as const)('%s with "%s" is %s', (engine, options, mode) =>
  expect(tlsOf(engine, `${engine}://db/shop?${options}`, {}).mode).toBe(mode),
)

test("the system's authorities count only together with the host's name", () => {
  expect(() => tlsOptionsOf('postgres', { mode: 'require', ca: 'system' })).toThrow('verify-full')
  expect(tlsOptionsOf('mysql', { mode: 'verify-ca' })).toMatchObject({
    rejectUnauthorized: true,
    verifyIdentity: true,
  })
})

test.each([
  ['postgres://localhost/shop?host=db&port=6432', { host: 'db', port: 6432 }],
  ['postgres://%2Frun%2Fpostgresql/shop', undefined],
  ['mysql://[::1]/shop', { host: '::1', port: 3306 }],
  ['mysql://db/shop?socket=/run/mysqld.sock', undefined],
])('%s is served by %o', (href, server) =>
  expect(serverOf(href.startsWith('mysql') ? 'mysql' : 'postgres', href)).toEqual(server),
)
