import { copyFileSync } from 'node:fs'
import { connect } from 'node:net'
import { join } from 'node:path'
import { pipeline } from 'node:stream'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import type { AgentClient } from '../support/agent-client.ts'
import {
  type DatabaseServer,
  mariadbPrograms,
  postgresPrograms,
  startMariadb,
  startPostgres,
} from '../support/database-servers.ts'
import { hosts, lanPrograms, WireroomOnLan } from '../support/lan.ts'
import { needs } from '../support/needs.ts'

const engines = [
  {
    engine: 'postgres',
    start: startPostgres,
    port: 5432,
    cipher: "SELECT coalesce(cipher, '') FROM pg_stat_ssl WHERE pid = pg_backend_pid()",
    modes: {
      encrypted: ['', 'sslmode=prefer', 'sslmode=require', 'sslmode=verify-ca&sslrootcert=CERT'],
      plain: ['sslmode=disable', 'sslmode=allow'],
      untrusted: ['sslmode=verify-full', 'sslrootcert=system'],
      named: 'sslmode=verify-full&sslrootcert=CERT',
    },
  },
  {
    engine: 'mysql',
    start: startMariadb,
    port: 3306,
    cipher: "SELECT variable_value FROM information_schema.session_status WHERE variable_name = 'Ssl_cipher'",
    modes: {
      encrypted: ['', 'ssl-mode=PREFERRED', 'ssl-mode=required', 'ssl-ca=CERT'],
      plain: ['ssl-mode=disabled'],
      untrusted: ['ssl-mode=verify_identity', 'ssl=true'],
      named: 'ssl-mode=VERIFY_IDENTITY&ssl-ca=CERT',
    },
  },
]

describe.runIf(needs('openssl', ...lanPrograms, ...postgresPrograms, ...mariadbPrograms))('TLS', () => {
  let wireroom: WireroomOnLan
  beforeAll(async () => {
    wireroom = await WireroomOnLan.start()
  })
  afterAll(() => wireroom.dispose())

  describe.each(engines)('$engine', ({ engine, start, port, cipher, modes }) => {
    let secure: DatabaseServer
    let plain: DatabaseServer
    /** The one that answers, at every address. */
    let server: DatabaseServer | undefined
    let sent = ''
    let agent: AgentClient
    let node: string

    beforeAll(async () => {
      ;[secure, plain] = await Promise.all([start(`IP:${hosts.intranet}`), start()])
      copyFileSync(join(secure.folder, 'cert.pem'), join(wireroom.root, 'cert.pem'))
      for (const host of ['127.0.0.1', hosts.intranet]) {
        await wireroom.listen(host, port, (client) => {
          if (!server) return void client.destroy()
          pipeline(client, connect(Number(new URL(server.url).port), '127.0.0.1'), client, () => {})
          client.on('data', (bytes) => (sent += bytes))
        })
      }
      const ids = await wireroom.build(
        { Analyst: 'agent', Data: { kind: 'database', engine } },
        'Analyst - Data',
      )
      await wireroom.batch({
        op: 'grant',
        agent: ids.Analyst,
        node: ids.Data,
        connectors: ['db-full-access'],
      })
      agent = await wireroom.actAs(ids.Analyst)
      node = ids.Data
    })
    afterAll(() => Promise.all([secure.dispose(), plain.dispose()]))

    function enter(hostname: string, options = '', more = {}) {
      const search = options.replace('CERT', join(wireroom.root, 'cert.pem'))
      const value = Object.assign(new URL(secure.url), { hostname, port, search }).href
      return wireroom.request(`POST W/nodes/${node}/secret`, { value, ...more })
    }
    /** A write has a connection of its own. */
    async function connection(): Promise<string> {
      const { rows, error } = await agent.operate(node, 'db_run_query', { sql: cipher })
      return error?.message ?? (rows[0][0] ? 'encrypted' : 'plain')
    }
    const connectionWith = (host: string, options: string) => enter(host, options).then(connection)

    test('each mode means what it does to the standard client', async () => {
      server = secure
      for (const options of modes.encrypted)
        expect(await connectionWith('127.0.0.1', options), options).toBe('encrypted')
      for (const options of modes.plain)
        expect(await connectionWith('127.0.0.1', options), options).toBe('plain')
      for (const options of modes.untrusted)
        expect(await connectionWith(hosts.intranet, options), options).toMatch(/self.signed/)
      expect(await connectionWith(hosts.intranet, modes.named)).toBe('encrypted')
      expect(await connectionWith('127.0.0.1', modes.named)).toMatch(/does not match/)
      expect((await enter('127.0.0.1', 'sslmode=maybe')).status).toBe(422)
      server = plain
      expect(await connectionWith('127.0.0.1', '')).toBe('plain')
      expect(await connectionWith('127.0.0.1', 'sslmode=require')).toMatch(/offers no TLS/)
    })

    test('another machine gets a password unencrypted only once that is confirmed', async () => {
      await wireroom.api(`POST W/nodes/${node}/secret`, { value: null })
      server = plain
      sent = ''
      for (const options of ['', 'sslmode=disable'])
        expect((await enter(hosts.intranet, options)).body.error).toMatchObject({ code: 'conflict' })
      expect(await connection()).toMatch(/no URL yet/)

      for (const atFirst of [undefined, secure]) {
        server = atFirst
        expect((await enter(hosts.intranet)).status).toBeLessThan(300)
        if (server) expect(await connection()).toBe('encrypted')
        server = plain
        expect(await connection()).toMatch(/offers no TLS/)
      }
      expect(sent).not.toContain('owner')

      await enter(hosts.intranet, '', { unencrypted: true })
      expect(await connection()).toBe('plain')
      expect(sent).toContain('owner')
    })
  })
})
