// What every engine must do alike.
import { randomBytes } from 'node:crypto'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { isRefusal } from '@wireroom/rules'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { postgresPrograms, startPostgres } from '../../../../../e2e/support/database-servers.ts'
import { needs } from '../../../../../e2e/support/needs.ts'
import { ActivityLog } from '../../core/activity/activity-log.ts'
import { changeMember, membersOf, putMember } from '../../core/identity/members.ts'
import { addPerson, issueSignInCode, signIn } from '../../core/identity/people.ts'
import { createWorkspace } from '../../core/workspaces/workspaces.ts'
import { must } from '../../testing/test-server.ts'
import type { Database } from './database.ts'
import { openStore } from './open.ts'
import { appendUpdate, readUpdates } from './updates.ts'

/** `servers` are two servers' hold on one store. SQLite has only one server, which is then both. */
function keepsTheContract(servers: () => [Database, Database]) {
  const newWorkspace = () => servers()[0].transaction((sql) => createWorkspace(sql, 'Project', null))
  const onBoth = <Result>(work: (database: Database, index: number) => Promise<Result>) =>
    Promise.all([...servers(), ...servers(), ...servers()].map(work))

  test('numbers, bytes and text come back as they went in', async () => {
    const [{ sql }] = servers()
    const [workspace, data, name] = [await newWorkspace(), Uint8Array.of(0, 255, 92), "é'); $1 ? 🙂"]
    await sql`update workspaces set last_update = ${2 ** 40}, name = ${name} where id = ${workspace}`
    await appendUpdate(sql, workspace, data)
    const last = (await readUpdates(sql, workspace)).at(-1)
    expect([last.sequence, [...last.data]]).toEqual([2 ** 40 + 1, [...data]])
    expect(
      await sql`select name, count(*) as count, sum(last_event) as sum from workspaces
        where id = ${workspace} group by name`,
    ).toEqual([{ name, count: 1, sum: 0 }])
    expect(await sql`select id from workspaces where id = ${`${workspace}\0`}`).toEqual([])
  })

  test('a failed transaction takes back its own writes, and none made beside it', async () => {
    const [database] = servers()
    const failing = database.transaction(async (sql) => {
      await sql`insert into facts values (${'inside'}, 'mark')`
      await new Promise(setImmediate)
      throw new Error('Failed.')
    })
    const beside = database.sql`insert into facts values (${'beside'}, 'mark')`
    await expect(failing).rejects.toThrow('Failed.')
    await beside
    expect(await database.sql`select name from facts where value = 'mark'`).toEqual([{ name: 'beside' }])
  })

  test('transactions take turns, whether or not they name their Workspace', async () => {
    const workspace = await newWorkspace()
    await onBoth((database, index) =>
      database.transaction(
        async (sql) => {
          const [{ name }] = await sql`select name from workspaces where id = ${workspace}`
          await sql`update workspaces set name = ${`${name}!`} where id = ${workspace}`
        },
        index < 4 ? { workspace } : undefined,
      ),
    )
    expect(await servers()[1].sql`select name from workspaces where id = ${workspace}`).toEqual([
      { name: 'Project!!!!!!' },
    ])
  })

  test("one server's transactions in a Workspace keep their order, past one that fails", async () => {
    const [[database], workspace, order] = [servers(), await newWorkspace(), []]
    const begun = Array.from({ length: 30 }, (_, index) => index)
    const work = (index: number) => async () => {
      if (order.push(index) === 3) throw new Error('Failed.')
    }
    await Promise.allSettled(begun.map((index) => database.transaction(work(index), { workspace })))
    expect(order).toEqual(begun)
  })

  test('a snapshot does not see what is written while it is read', async () => {
    const [reader, writer] = servers()
    await reader.snapshot(async (sql) => {
      const before = await sql`select count(*) as count from facts`
      const writing = writer.sql`insert into facts values ('later', '')`
      if (writer.isShared) await writing
      expect(await sql`select count(*) as count from facts`).toEqual(before)
    })
  })

  test('a one-time code signs in once, and two owners cannot both step down', async () => {
    const [{ sql }] = servers()
    const [workspace, owners] = [await newWorkspace(), ['first', 'second']]
    for (const owner of owners) {
      await addPerson(sql, owner, owner)
      await putMember(sql, workspace, owner, { role: 'owner', machineAccess: true })
    }
    const code = await issueSignInCode(sql, 'first', workspace)
    const attempts = await onBoth((database) => database.transaction((sql) => signIn(sql, code)))
    expect(attempts.filter((attempt) => !isRefusal(attempt))).toHaveLength(1)

    await onBoth((database, index) =>
      database.transaction((sql) => changeMember(sql, workspace, owners[index % 2], { role: 'viewer' })),
    )
    expect((await membersOf(sql, workspace)).map(({ role }) => role).sort()).toEqual(['owner', 'viewer'])
  })

  test('an outbox that is delivered to every server is logged once, and can be filtered', async () => {
    const workspace = await newWorkspace()
    const actor = { type: 'agent', id: 'builder', name: 'Builder' }
    const node = randomBytes(5000).toString('hex')
    const event = { at: '2030-01-01T00:00:00.000Z', actor, action: 'read', node, summary: 'read \0' }
    await onBoth((database) => new ActivityLog(database).receive(workspace, 'box', [{ sequence: 1, event }]))
    const page = await new ActivityLog(servers()[1]).page(workspace, { after: 0, limit: 9, actor: 'builder' })
    expect(page).toEqual({ events: [{ id: 1, ...event }] })
  })
}

describe('SQLite', () => {
  const data = mkdtempSync(join(tmpdir(), 'wireroom-store-'))
  let database: Database
  beforeAll(async () => {
    database = must(await openStore({ data }))
  })
  afterAll(() => database.close().then(() => rmSync(data, { recursive: true })))
  keepsTheContract(() => [database, database])
})

describe.runIf(needs('openssl', ...postgresPrograms))('PostgreSQL', () => {
  let postgres: Awaited<ReturnType<typeof startPostgres>>
  let servers: [Database, Database]
  const open = (database = postgres.url) => openStore({ data: '', database })
  beforeAll(async () => {
    postgres = await startPostgres('DNS:elsewhere')
    // Both at once, so that both find an empty database and try to migrate it.
    servers = (await Promise.all([open(), open()])).map(must)
  })
  afterAll(async () => {
    await Promise.all(servers.map((database) => database.close()))
    await postgres.dispose()
  })
  keepsTheContract(() => servers)

  test('a wrong password is refused without being repeated', async () => {
    const { message } = await open(postgres.url.replace(/:[^:]+@/, ':hunter2@'))
    expect(message).toMatch(/password authentication failed.*check --database/)
    expect(message).not.toContain('hunter2')
  })

  test.each([
    ['', true],
    ['sslmode=prefer', true],
    ['sslmode=require', true],
    ['sslmode=verify-ca&sslrootcert=CERT', true],
    ['sslmode=allow', false],
    ['sslmode=disable', false],
    ['sslmode=verify-full&sslrootcert=CERT', /does not match/],
    ['sslrootcert=system', /self.signed/],
  ])('the TLS options "%s" mean what they do to psql', async (options, outcome) => {
    const opened = await open(`${postgres.url}?${options.replace('CERT', `${postgres.folder}/cert.pem`)}`)
    if (outcome instanceof RegExp) return expect(opened.message).toMatch(outcome)
    expect(await opened.sql`select ssl from pg_stat_ssl where pid = pg_backend_pid()`).toEqual([
      { ssl: outcome },
    ])
    await opened.close()
  })

  test('a newer database is refused', async () => {
    await servers[0].sql`insert into wireroom_versions values (999)`
    expect((await open()).message).toContain('upgrade Wireroom')
  })
})
