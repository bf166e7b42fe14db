import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { expect, onTestFinished, test } from 'vitest'
import { startTestServer, TestWorkspace } from '../testing/test-server.ts'
import stored from './fixtures/version-1.json'

function folderWithFixture() {
  const data = mkdtempSync(join(tmpdir(), 'wireroom-sync-'))
  onTestFinished(() => rmSync(data, { recursive: true }))
  copyFileSync(new URL('fixtures/version-1.db', import.meta.url), join(data, 'sync.db'))
  return { data, path: join(data, 'sync.db') }
}

test('data of version 1 opens, with its Canvas, members, tokens and log', async () => {
  const server = await startTestServer(folderWithFixture())
  onTestFinished(() => server.parts.close())
  const workspace = new TestWorkspace(
    server.parts.site.url,
    stored.workspace,
    stored.owner,
    stored.runner,
    '',
  )
  for (const [route, body] of Object.entries(stored.answers)) {
    expect((await workspace.ask(route)).body).toMatchObject(body)
  }
  expect(await workspace.upgradeStatus('/link', { token: stored.runner })).toBe(101)
})

test('newer or damaged data is refused, and left as it was', async () => {
  const { data, path } = folderWithFixture()
  const refusedUntouched = async (reason) => {
    const before = readFileSync(path)
    await expect(startTestServer({ data })).rejects.toThrow(reason)
    expect(readFileSync(path).equals(before)).toBe(true)
  }
  new Sqlite(path).exec('pragma user_version = 999').close()
  await refusedUntouched('upgrade Wireroom')
  writeFileSync(path, 'Not a database. '.repeat(100))
  await refusedUntouched('repair it or choose another --data')
})
