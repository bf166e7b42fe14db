import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync, readFileSync } from 'node:fs'
import { createServer, get } from 'node:http'
import { join } from 'node:path'
import { afterAll, describe, expect, onTestFinished, test } from 'vitest'
import { WebSocket } from 'ws'
import { run } from '../support/command.ts'
import { databasePassword, postgresPrograms, startPostgres } from '../support/database-servers.ts'
import { SyncServer, startSync } from '../support/hosted.ts'
import { needs } from '../support/needs.ts'

const server = await startSync([], {
  WIREROOM_LOG_LEVEL: 'debug',
  WIREROOM_METRICS_PORT: '0',
  WIREROOM_DETACH: '0',
})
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
  const second = await place.api('POST /api/workspaces', { name: 'Second' }, token)
  await place.api(`DELETE /api/workspaces/${workspace}`, { name: 'First Workspace' }, token)
  expect(JSON.parse((await run(place, 'open', '--no-open', '--json')).stdout).workspace).toBe(second.id)
  expect((await run(place, 'status')).stdout).toContain(link.origin)
  expect(readFileSync(join(place.data, 'wireroom.log'), 'utf8')).toBe('')
})

test('status and stop name a runner that they cannot reach, for as long as it runs', async () => {
  const data = join(server.root, 'lone')
  const runner = await server.startRunner({ data })
  const named = `A "wireroom runner" is running for Workspace ${server.workspace}.`
  const status = () => run(server, 'status', '--data', data)
  expect(await status()).toMatchObject({ code: 1, stderr: expect.stringContaining(named) })
  expect((await run(server, 'stop', '--data', data)).stdout).toContain(named)
  await runner.stop()
  expect((await status()).stderr).toBe(
    `No Wireroom is running on ${data}, so start one with "wireroom up".\n`,
  )
})

test('what keeps a runner from its server gets one line that says what to do', async () => {
  const stranger = createServer((_, response) => response.end('<html>')).listen(0, '127.0.0.1')
  await once(stranger, 'listening')
  const strangerUrl = `http://127.0.0.1:${stranger.address().port}`
  const refusal = async (sync: string, WIREROOM_RUNNER_TOKEN: string) => {
    const place = { ...server, env: { ...server.env, WIREROOM_RUNNER_TOKEN } }
    const { code, stdout, stderr } = await run(place, 'runner', '.', '--sync', sync)
    expect([code !== 0, stdout, stderr.trim().split('\n').length]).toEqual([true, '', 1])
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

test('a proxy that drops WebSockets is named as the cause', async () => {
  const proxy = createServer(async ({ url, headers: { authorization } }, response) => {
    const answer = await fetch(server.url + url, { headers: { authorization } })
    response.writeHead(answer.status).end(await answer.text())
  }).listen(0, '127.0.0.1')
  onTestFinished(() => void proxy.close())
  await once(proxy, 'listening')
  const starting = server.startRunner({ sync: `http://127.0.0.1:${proxy.address().port}` })
  await expect(starting).rejects.toThrow('does not pass WebSockets')
})

test('work shows in the metrics and the logs, and its secrets show in neither, nor in a shell', async () => {
  const runner = await server.startRunner()
  expect(readdirSync(join(server.root, 'runner/runners'))).toEqual([server.workspace])
  expect(readdirSync(server.project)).toEqual([])

  const ids = await server.build({ Agent: 'agent', Shell: 'terminal', Apart: 'note' }, 'Agent - Shell')
  const agent = await server.actAs(ids.Agent)
  const { output } = await agent.call('terminal_run', { node: ids.Shell, command: 'env | grep ^WIREROOM_' })
  expect(output.match(/^\w+/gm)).toEqual(['WIREROOM_SESSION'])
  await agent.call('note_read', { node: ids.Apart })

  const { code } = await server.api('POST W/invites', { role: 'viewer' })
  await server.api(`GET /api/invites/${code}`)
  const { token } = await server.api('POST /api/invites/accept', { code, name: 'Guest' }, '')
  const socket = new WebSocket(`${server.url.replace('http', 'ws')}/sync/${server.workspace}?token=${token}`)
  await once(socket, 'open')

  const { metricsPort } = JSON.parse((await run(server, 'status', '--data', server.data, '--json')).stdout)
  const scrape = async () => (await fetch(`http://127.0.0.1:${metricsPort}/metrics`)).text()
  const figure = async (name: string) =>
    Number(
      (await scrape())
        .split('\n')
        .find((line) => line.startsWith(`wireroom_${name} `))
        ?.split(' ')
        .at(-1),
    )
  await expect.poll(() => figure('refusals_total{actor="agent",code="unreachable"}')).toBe(1)
  const gauges = ['sockets{kind="sync"}', 'runners', 'rooms', 'actions_total{actor="agent"}']
  expect(await Promise.all(gauges.map(figure))).toEqual([2, 1, 1, 2])
  for (const name of ['updates_total', 'commit_seconds_count', 'barrier_seconds_count']) {
    expect(await figure(name), name).toBeGreaterThan(0)
  }
  expect(await figure('http_requests_total{route="GET /api/invites/:code",status="200"}')).toBe(1)
  expect((await server.request('GET /metrics')).status).toBe(404)
  const statusWith = async (headers: Record<string, string>) =>
    (await once(get(`http://127.0.0.1:${metricsPort}/metrics`, { headers }), 'response'))[0].resume()
      .statusCode
  expect(await statusWith({ host: `elsewhere.example:${metricsPort}` })).toBe(403)
  expect(await statusWith({ origin: 'https://elsewhere.example' })).toBe(403)
  expect(await statusWith({ host: `host.docker.internal:${metricsPort}` })).toBe(200)
  socket.terminate()
  await expect.poll(() => figure('sockets{kind="sync"}')).toBe(1)

  const logs = server.log + runner.log
  const names = logs
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line).name)
  expect(new Set(names)).toEqual(new Set(['sync', 'runner']))
  const secrets = [
    server.token,
    server.signInUrl,
    await server.runnerToken(),
    agent.endpoint.token,
    code,
    token,
  ]
  for (const secret of secrets) expect(logs + (await scrape())).not.toContain(secret.slice(-20))

  const { runners } = await server.api('GET W/runners')
  await server.api(`DELETE W/runners/${runners[0].id}`)
  expect(await runner.exited).toBe(78)
  await expect.poll(() => runner.log).toContain('revoked')
})

test('an owner cannot open a hosted server to another network', async () => {
  const { body } = await server.request('PUT W/network', { address: '127.0.0.2' })
  expect(body.error.message).toContain('only they can change it')
})

describe.runIf(needs(...postgresPrograms))('on PostgreSQL', () => {
  test('servers that start at once make one Workspace, and show no password', async () => {
    const postgres = await startPostgres()
    const servers = [1, 2].map(() => new SyncServer(['--database', postgres.url, '--log-level', 'debug']))
    onTestFinished(async () => {
      await Promise.all(servers.map((each) => each.dispose()))
      await postgres.dispose()
    })
    await Promise.all(servers.map((each) => each.start()))
    const [one, other] = servers
    expect((await one.api('GET /api/me', undefined, other.token)).workspaces).toMatchObject([
      { id: one.workspace },
    ])

    const pids = [one.running.process.pid, one.pidOf('sync')].join()
    const mistyped = await run(one, 'sync', '--database', postgres.url.replace('postgres', 'mysql'))
    expect(mistyped.stderr).toContain('--database takes a URL')
    const shown = execFileSync('ps', ['-ww', '-o', 'args=', '-p', pids]) + one.log + mistyped.stderr
    expect(shown).not.toContain(databasePassword.slice(0, 4))
  })
})
