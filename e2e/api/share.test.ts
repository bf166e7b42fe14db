import { execFileSync } from 'node:child_process'
import { X509Certificate } from 'node:crypto'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer, request } from 'node:https'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { connect } from 'node:tls'
import { describe, expect, onTestFinished, test } from 'vitest'
import { WebSocket } from 'ws'
import { Running, run } from '../support/command.ts'
import { needs } from '../support/needs.ts'
import { startWireroom } from '../support/wireroom.ts'

// Linux answers on all of 127.0.0.0/8, which lets a second address stand for a network.
test.runIf(process.platform === 'linux')(
  'a server is opened to a network and closed, and no session ends',
  async () => {
    const wireroom = await startWireroom()
    onTestFinished(() => wireroom.dispose())
    const command = (...args: string[]) => run(wireroom, ...args, '--data', wireroom.data)
    const outside = wireroom.url.replace('127.0.0.1', '127.0.0.2')
    const answers = () =>
      fetch(`${outside}/healthz`).then(
        ({ ok }) => ok,
        () => false,
      )
    const ids = await wireroom.build({ Agent: 'agent', Shell: 'terminal' }, 'Agent - Shell')
    const agent = await wireroom.actAs(ids.Agent)
    const shell = async () =>
      (await agent.call('terminal_run', { node: ids.Shell, command: 'echo $$' })).output
    const before = await shell()

    expect(await answers()).toBe(false)
    expect((await command('share', 'the-office')).stderr).toContain('IPv4')
    expect((await command('share', '127.0.0.2', '--plain')).stdout).toContain(outside)
    const { url, code } = await wireroom.api('POST W/invites', { role: 'viewer' })
    expect(url).toBe(`${outside}/join#${code}`)
    expect((await command('open', '--no-open')).stdout).toContain(`${wireroom.url}/signin#`)

    const crashed = wireroom.pidOf('sync')
    process.kill(crashed, 'SIGKILL')
    await expect.poll(() => wireroom.pidOf('sync')).not.toBe(crashed)
    await expect.poll(answers).toBe(true)

    const headers = { authorization: `Bearer ${wireroom.token}`, origin: outside }
    const socket = new WebSocket(`${outside.replace('http', 'ws')}/live/${wireroom.workspace}`, { headers })
    await once(socket, 'open')
    const closed = once(socket, 'close')
    const closing = { method: 'PUT', headers, body: '{"address":null}' }
    const answer = await fetch(`${outside}/api/workspaces/${wireroom.workspace}/network`, closing)
    expect(await answer.json()).toMatchObject({ url: wireroom.url, shared: null })
    await closed
    expect(await answers()).toBe(false)
    await expect.poll(shell).toBe(before)
    expect((await wireroom.activity()).map(({ summary }) => summary)).toContain(
      'closed the server to the network',
    )
  },
)

describe.runIf(process.platform === 'linux')('over TLS', () => {
  async function start() {
    const wireroom = await startWireroom()
    onTestFinished(() => wireroom.dispose())
    const port = Number(new URL(wireroom.url).port)
    const command = (...args: string[]) =>
      run(wireroom, 'share', '127.0.0.2', ...args, '--data', wireroom.data)
    const share = async (...args: string[]) => JSON.parse((await command(...args, '--json')).stdout)
    async function shown() {
      const socket = connect({ host: '127.0.0.2', port, rejectUnauthorized: false })
      await once(socket, 'secureConnect')
      const certificate = new X509Certificate(socket.getPeerCertificate().raw)
      socket.destroy()
      return certificate
    }
    return { wireroom, port, command, share, shown, outside: `https://127.0.0.2:${port}` }
  }

  function makeCertificate(folder: string, names: string) {
    const [cert, key] = [join(folder, 'cert.pem'), join(folder, 'key.pem')]
    const making = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=Test'.split(' ')
    const rest = ['-addext', `subjectAltName=${names}`, '-out', cert, '-keyout', key]
    execFileSync('openssl', [...making, ...rest], { stdio: 'ignore' })
    return { cert, key, fingerprint: new X509Certificate(readFileSync(cert)).fingerprint256 }
  }

  test('its own certificate is the one that invitations name, and it is kept', async () => {
    const { wireroom, port, command, share, shown, outside } = await start()
    const { stdout } = await command()
    const certificate = await shown()
    const fingerprint = certificate.fingerprint256
    expect([certificate.checkIP('127.0.0.2'), certificate.ca]).toEqual(['127.0.0.2', false])
    expect(stdout).toContain(outside)
    expect(stdout).toContain(fingerprint)
    const invite = await wireroom.api('POST W/invites', { role: 'viewer' })
    expect(invite).toMatchObject({ url: `${outside}/join#${invite.code}`, fingerprint })
    const plain = await fetch(`http://127.0.0.2:${port}/?w=x`, { redirect: 'manual' })
    expect([plain.status, plain.headers.get('location')]).toEqual([307, `${outside}/?w=x`])

    const crashed = wireroom.pidOf('sync')
    process.kill(crashed, 'SIGKILL')
    await expect.poll(() => wireroom.pidOf('sync')).not.toBe(crashed)
    await expect.poll(async () => (await shown()).fingerprint256).toBe(fingerprint)
    await wireroom.stop()
    await wireroom.start()
    expect(await share('--plain')).toMatchObject({ url: `http://127.0.0.2:${port}`, fingerprint: null })
    expect(await share()).toMatchObject({ url: outside, fingerprint, selfSigned: true })

    // An owner who closes it from that network still gets the answer, and then loses their socket.
    const trusting = {
      ca: certificate.toString(),
      headers: { authorization: `Bearer ${wireroom.token}`, origin: outside },
    }
    const socket = new WebSocket(`wss://127.0.0.2:${port}/live/${wireroom.workspace}`, trusting)
    await once(socket, 'open')
    const closed = once(socket, 'close')
    const closing = request(`${outside}/api/workspaces/${wireroom.workspace}/network`, {
      ...trusting,
      method: 'PUT',
    })
    const [answer] = await once(closing.end('{"address":null}'), 'response')
    expect(JSON.parse(await text(answer))).toMatchObject({ shared: null, fingerprint: null })
    await closed
  })

  test.runIf(needs('openssl'))(
    'a runner and a command trust it by its fingerprint, and no other server',
    async () => {
      const { wireroom, port, command, share, outside } = await start()
      const { fingerprint } = await share()
      wireroom.env.WIREROOM_TOKEN = wireroom.token
      await wireroom.build({ Plan: 'note' })
      const exported = (...flags: string[]) =>
        run(wireroom, 'export', '--url', `${outside}/?w=${wireroom.workspace}`, ...flags)
      expect((await exported()).stderr).toContain('--fingerprint')
      expect((await exported('--fingerprint', '0'.repeat(64))).stderr).toContain(
        'does not have that fingerprint',
      )
      expect(
        (await exported('--fingerprint', fingerprint.replaceAll(':', '').toLowerCase())).stdout,
      ).toContain('Plan')

      const other = `/api/workspaces/${(await wireroom.api('POST /api/workspaces', { name: 'Other' })).id}`
      const { token } = await wireroom.api(`POST ${other}/runners`, { name: 'Laptop' })
      const runner = new Running(
        { cli: wireroom.cli, env: { ...wireroom.env, WIREROOM_RUNNER_TOKEN: token } },
        [
          ...['runner', wireroom.project, '--sync', outside, '--fingerprint', fingerprint],
          ...['--data', join(wireroom.root, 'laptop')],
        ],
      )
      onTestFinished(() => runner.stop())
      await runner.ready
      const isLinked = async () => (await wireroom.api(`GET ${other}/runners`)).runners[0].connected
      expect(await isLinked()).toBe(true)

      await command('--off')
      const { cert, key } = makeCertificate(wireroom.root, 'IP:127.0.0.2')
      const seen = { connections: 0, requests: 0 }
      const impostor = createServer(
        { cert: readFileSync(cert), key: readFileSync(key) },
        () => seen.requests++,
      )
      impostor.on('connection', () => seen.connections++).listen(port, '127.0.0.2')
      onTestFinished(() => void impostor.close())
      await expect.poll(() => seen.connections).toBeGreaterThan(2)
      await once(impostor.close(), 'close')
      expect(seen.requests).toBe(0)
      await share()
      await expect.poll(isLinked).toBe(true)
    },
  )

  test.runIf(needs('openssl'))(
    "the user's certificate is served under its name, and renewed in place",
    async () => {
      const { wireroom, port, command, share, shown } = await start()
      const { cert, key, fingerprint } = makeCertificate(wireroom.root, 'DNS:*.team.example,DNS:team.example')
      const files = ['--cert', cert, '--key', key]
      expect((await command('--cert', cert)).stderr).toContain('both --cert and --key')
      expect((await command('--cert', key, '--key', cert)).stderr).toContain('PEM')
      expect((await command(...files, '--hostname', 'other.example')).stderr).toContain('is not for')
      expect(await share(...files)).toMatchObject({ url: `https://team.example:${port}`, fingerprint })
      const { url } = await share(...files, '--hostname', 'desk.team.example')
      expect(url).toBe(`https://desk.team.example:${port}`)
      const headers = { host: new URL(url).host, origin: url }
      const asking = request({ host: '127.0.0.2', port, path: '/healthz', headers, ca: readFileSync(cert) })
      expect((await once(asking.end(), 'response'))[0].resume().statusCode).toBe(200)

      const renewed = makeCertificate(wireroom.root, 'DNS:*.team.example')
      expect(await share()).toMatchObject({ url, fingerprint: renewed.fingerprint })
      expect((await shown()).fingerprint256).toBe(renewed.fingerprint)
    },
  )
})
