// What people stored with an earlier version opens, whole, in this one.
import { mkdirSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import Database from 'better-sqlite3'
import { expect, onTestFinished, test } from 'vitest'
import { startDoorbell } from '../releases/doorbell.ts'
import { repository, startWireroom } from '../support/wireroom.ts'

const fixtures = join(repository, 'e2e/releases/fixtures')

test.each(readdirSync(fixtures))('the data folder in %s opens whole', async (name) => {
  const recorded = JSON.parse(readFileSync(join(fixtures, name), 'utf8'))
  const { ids, tokens } = recorded
  const server = await startDoorbell()
  const wireroom = await startWireroom({
    files: recorded.project,
    prepare({ data, root }) {
      for (const [path, dump] of Object.entries(recorded.databases)) {
        mkdirSync(dirname(join(data, path)), { recursive: true })
        new Database(join(data, path))
          .exec(dump.replaceAll('{{root}}', root).replaceAll('{{server}}', server.address))
          .close()
      }
    },
  })
  onTestFinished(() => wireroom.dispose())

  expect(await wireroom.api('GET W/canvas', undefined, tokens.viewer)).toMatchObject(recorded.canvas)
  expect(await wireroom.activity()).toEqual(expect.arrayContaining(recorded.activity))
  expect((await wireroom.api('GET W/messages')).messages).toMatchObject(recorded.messages)
  expect((await wireroom.api(`GET W/nodes/${ids.Nightly}/attempts`)).attempts).toMatchObject(
    recorded.attempts,
  )
  const statusOf = (node) => wireroom.api(`GET W/nodes/${node}/status`)
  await expect.poll(async () => (await statusOf(ids.Stopped)).state).toBe('stopped')

  const { url } = await wireroom.api(`POST W/nodes/${ids.Reviewer}/mcp`, {})
  const builder = await wireroom.reconnect({ endpoint: { url, token: tokens.agent } })
  expect(await builder.call('note_read', { node: ids.Log })).toEqual({ text: 'First line\nSecond line' })
  expect((await builder.call('spec_read', { node: ids.Plan })).status).toBe('ready')
  expect((await builder.call('file_write', { node: ids.Schema, text: '' })).error.code).toBe('guardrail')
  await builder.operate(ids.Orders, 'db_list_tables')
  expect(server.heard.join()).toContain('reader')
  await expect
    .poll(async () => (await builder.call('terminal_read', { node: ids.Shell, view: 'all' })).text)
    .toContain('scrollback-42')
})
