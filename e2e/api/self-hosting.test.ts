// Follows docs/self-hosting.md with the packed command. Its commands and its nginx configuration are read from
// that page, with this machine's folders and ports put in.
import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { request } from 'node:https'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { expect, onTestFinished, test } from 'vitest'
import { Running, run } from '../support/command.ts'
import { freePort } from '../support/free-port.ts'
import { openLive } from '../support/live-client.ts'
import { needs } from '../support/needs.ts'
import { startNginx } from '../support/nginx.ts'
import { unpackPackage } from '../support/package.ts'
import { ScreenClient } from '../support/screen-client.ts'
import { repository, Wireroom } from '../support/wireroom.ts'

/** Linux answers on all of 127.0.0.0/8. Sync knows this name only from `--public-url`. */
const publicName = '127.0.0.2'
const idleTimeout = 'proxy_read_timeout 17s'

async function prepareHost() {
  const place = new Wireroom()
  onTestFinished(() => place.dispose())
  const { root } = place
  place.cli = unpackPackage(root)
  const [syncPort, proxyPort, silentPort] = await Promise.all([freePort(), freePort(), freePort()])
  const url = `https://${publicName}:${proxyPort}`
  const here = {
    'https://wireroom.example.com': url,
    'DNS:wireroom.example.com': `IP:${publicName}`,
    'wireroom.example.com': publicName,
    'listen 443': `listen ${publicName}:${proxyPort}`,
    'proxy_read_timeout 60s': idleTimeout,
    '/etc/wireroom': root,
    '/var/log/nginx': root,
    '/srv/wireroom': join(root, 'restored'),
    '~/code/shop': place.project,
    'wireroom.tar.gz': join(root, 'wireroom.tar.gz'),
    '4780': `${syncPort}`,
  }
  const page = readFileSync(join(repository, 'docs/self-hosting.md'), 'utf8')
  expect(Object.keys(here).filter((text) => !page.includes(text))).toEqual([])
  const manual = page.replace(new RegExp(Object.keys(here).join('|'), 'g'), (text) => here[text])
  const blocks = manual.split('```').filter((_, index) => index % 2 === 1)
  const block = (start: string) => blocks.find((text) => text.startsWith(start)).replace(/^\w+/, '')
  const command = (name: string) =>
    blocks
      .join('\n')
      .match(new RegExp(`^wireroom (${name} .*)`, 'm'))[1]
      .split(' ')

  execFileSync('sh', ['-c', block('sh\nopenssl')], { stdio: 'ignore' })
  // Behind /silent is a server that never answers, which shows when the idle timeout has passed.
  const silent = createServer((socket) => socket.resume()).listen(silentPort, '127.0.0.1')
  const control = `location /silent { proxy_pass http://127.0.0.1:${silentPort}; ${idleTimeout}; }`
  onTestFinished(await startNginx(root, block('nginx').replace('location / {', `${control}\n$&`)))
  onTestFinished(() => void silent.close())

  const certificate = join(root, 'certificate.pem')
  const ca = readFileSync(certificate)
  const send = async (method: string, path: string, token = '', body?: object) => {
    const headers = { origin: url, ...(token && { authorization: `Bearer ${token}` }) }
    return (await once(request(url + path, { method, ca, headers }).end(JSON.stringify(body)), 'response'))[0]
  }
  async function start(args: string[], variables: Record<string, string>) {
    const running = new Running({ cli: place.cli, env: { ...place.env, ...variables } }, args)
    onTestFinished(() => running.stop())
    return Object.assign(running, await running.ready)
  }
  return { place, url, ca, certificate, command, send, start }
}

const canRun = process.platform === 'linux' && needs('bwrap', 'nginx', 'openssl')

test.runIf(canRun)('a team hosts Wireroom by the manual', { timeout: 240_000 }, async () => {
  const { place, url, ca, certificate, command, send, start } = await prepareHost()
  const api = async (...asked: Parameters<typeof send>) => json(await send(...asked))
  const signIn = (link: string) =>
    send('POST', '/api/signin', '', { code: link.replace(`${url}/signin#`, '') })
  const startSync = (WIREROOM_DATA = place.data) =>
    start(command('sync'), { WIREROOM_DATA, WIREROOM_NO_OPEN: '1' })

  let sync = await startSync()
  const signedIn = await signIn(sync.signInUrl)
  expect(signedIn.headers['set-cookie'][0]).toContain('Secure')
  const { token: owner, workspace } = await json(signedIn)
  const W = `/api/workspaces/${workspace}`
  expect((await send('GET', '/')).resume().statusCode).toBe(200)

  const runnerOf = async (token: string) => ({
    WIREROOM_RUNNER_TOKEN: (await api('POST', `${W}/runners`, token, { name: 'Workstation' })).token,
    WIREROOM_DATA: join(place.root, 'workstation'),
    NODE_EXTRA_CA_CERTS: certificate,
  })
  const workstation = await runnerOf(owner)
  const runner = await start(command('runner'), workstation)

  async function invite(role: string) {
    const { url: link, code } = await api('POST', `${W}/invites`, owner, { role })
    expect(link).toBe(`${url}/join#${code}`)
    return (await api('POST', '/api/invites/accept', '', { code, name: `The ${role}` })).token
  }
  const [editor, viewer] = [await invite('editor'), await invite('viewer')]
  const ops = [{ op: 'create', ref: 'shell', kind: 'terminal', label: 'Shell' }]
  const { refs } = await api('POST', `${W}/batch`, editor, { ops })

  const look = async (token: string) =>
    new ScreenClient(await openLive({ url, workspace }, token, { ca }), refs.shell)
  /** Types a command as soon as the runner is there, and waits for what it prints. */
  async function work(token: string, line: string, output: string) {
    await expect
      .poll(async () => (await api('GET', `${W}/nodes/${refs.shell}/status`, token)).state)
      .toBe('idle')
    const screen = await look(token)
    expect(await screen.type(`${line}\r`)).toBeUndefined()
    await expect.poll(() => screen.text()).toContain(output)
    return screen
  }
  const typing = await work(editor, 'kept=6; echo "in $PWD"', `in ${place.project}`)
  const watching = await look(viewer)
  expect(await watching.type('x')).toMatchObject({ code: 'forbidden' })

  const timedOut = send('GET', '/silent')
  const distrusting = { ...place, env: { ...place.env, ...workstation, NODE_EXTRA_CA_CERTS: '' } }
  expect((await run(distrusting, ...command('runner'))).stderr).toMatch(/not trusted.*NODE_EXTRA_CA_CERTS/)
  const doctor = await run({ ...place, env: { ...place.env, ...workstation } }, 'doctor', '--sync', url)
  expect([doctor.code, doctor.stdout]).toEqual([0, expect.stringContaining(`Healthy at ${url}`)])
  expect((await timedOut).resume().statusCode).toBe(504)
  await typing.type('echo "idle $((kept * 6))"\r')
  await expect.poll(() => watching.text()).toContain('idle 36')
  expect(runner.log).toBe('')

  await sync.stop()
  sync = await startSync()
  await work(editor, 'echo "same shell $((kept * 7))"', 'same shell 42')

  expect(await run(place, ...command('backup'), '--data', place.data)).toMatchObject({ code: 0, stderr: '' })
  await sync.stop()
  const { signIns } = JSON.parse((await run(place, ...command('restore'), '--json')).stdout)
  await startSync(join(place.root, 'restored'))
  expect(await runner.exited).toBe(78)
  expect((await api('GET', `${W}/canvas`, editor)).error.code).toBe('unauthenticated')

  const back = async (name: string) =>
    (await json(await signIn(signIns.find((each) => each.name === name).url))).token
  await start(command('runner'), await runnerOf(await back('Owner')))
  const restored = await work(await back('The editor'), 'echo "back $((6 * 8))"', 'back 48')
  expect(restored.text('all')).toContain('same shell 42')
})
