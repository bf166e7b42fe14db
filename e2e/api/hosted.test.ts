import { once } from 'node:events'
import { readdirSync, readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { afterAll, expect, onTestFinished, test } from 'vitest'
import { run } from '../support/command.ts'
import { SyncServer, startSync } from '../support/hosted.ts'

const server = await startSync(['--log-level', 'debug'])
afterAll(() => server.dispose())

test('a server alone prints a link at its first start only, and status, open and stop work on it', async () => {
  const place = new SyncServer()
  place.env.WIREROOM_DATA = place.data
  onTestFinished(() => run(place, 'stop').then(() => place.dispose()))
  const start = () => run(place, 'sync', '--port', '0', '--no-open', '--detach')

  const link = new URL((await start()).stdout.match(/http\S+signin#\S+/)[0])
  place.url = link.origin
  const { token, workspace } = await place.api('POST /api/signin', { code: link.hash.slice(1) })
  expect((await run(place, 'sync')).stderr).toContain('A server already runs')
  expect((await run(place, 'stop')).stdout).toBe('Wireroom has stopped.\n')

  expect((await start()).stdout).toBe(
    `Wireroom is at ${link.origin}/?w=${workspace}\n"wireroom open" makes a sign-in link.\n`,
  )
  expect((await place.api('GET /api/me', undefined, token)).workspaces).toMatchObject([{ role: 'owner' }])
  expect(JSON.parse((await run(place, 'open', '--no-open', '--json')).stdout).workspace).toBe(workspace)
  expect((await run(place, 'status')).stdout).toContain(link.origin)
  expect(readFileSync(join(place.data, 'wireroom.log'), 'utf8')).toBe('')
})

test('what keeps a runner from its server gets one line that says what to do', async () => {
  const stranger = createServer((_, response) => response.end('<html>')).listen(0, '127.0.0.1')
  await once(stranger, 'listening')
  const strangerUrl = `http://127.0.0.1:${stranger.address().port}`
  const refusal = async (sync: string, WIREROOM_RUNNER_TOKEN: string) => {
    const place = { ...server, env: { ...server.env, WIREROOM_RUNNER_TOKEN } }
    const { code, stdout, stderr } = await run(place, 'runner', '.', '--sync', sync)
    expect([code, stdout, stderr.trim().split('\n').length]).toEqual([1, '', 1])
    return stderr
  }
  expect(await refusal(server.url, '')).toContain('WIREROOM_RUNNER_TOKEN is not set')
  expect(await refusal(server.url, 'wr_runner_wrong')).toContain('wrong or was revoked')
  expect(await refusal(server.url, server.token)).toContain("this is a person's")
  expect(await refusal(server.url.replace('http', 'https'), 'any')).toContain('does not speak TLS')
  expect(await refusal(strangerUrl, 'any')).toContain('is not Wireroom')
  await once(stranger.close(), 'close')
  expect(await refusal(strangerUrl, 'any')).toContain('Nothing listens')
})

test('a runner keeps its data outside the project, and ends when its token is revoked', async () => {
  const first = await server.startRunner()
  expect(readdirSync(join(server.root, 'runner/runners'))).toEqual([server.workspace])
  expect(readdirSync(server.project)).toEqual([])
  const { runners } = await server.api('GET W/runners')
  await server.api(`DELETE W/runners/${runners[0].id}`)
  expect(await first.exited).toBe(1)
  expect(first.log).toContain('revoked')
})
