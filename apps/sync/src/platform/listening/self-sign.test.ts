import { X509Certificate } from 'node:crypto'
import { once } from 'node:events'
import { createServer as createProxy } from 'node:http'
import { createServer, get } from 'node:https'
import { connect } from 'node:net'
import { text } from 'node:stream/consumers'
import { serverAgent, wrongFingerprint } from '@wireroom/node/pinning'
import { expect, onTestFinished, test, vi } from 'vitest'
import { selfSign } from './self-sign.ts'

test('a server is reached through HTTPS_PROXY, and its certificate is still checked', async () => {
  const pem = await selfSign('127.0.0.1')
  const server = createServer({ key: pem, cert: pem }, (_, response) => response.end('hello'))
  const asked: string[] = []
  const proxy = createProxy().on('connect', ({ url }, near) => {
    asked.push(url)
    near.write('HTTP/1.1 200 OK\r\n\r\n')
    const far = connect(server.address().port, '127.0.0.1')
    for (const socket of [near, far]) socket.on('error', () => {})
    near.pipe(far).pipe(near)
  })
  for (const each of [server, proxy]) await once(each.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => {
    for (const each of [server, proxy]) each.close()
    vi.unstubAllEnvs()
  })
  for (const name of ['https_proxy', 'npm_config_https_proxy', 'no_proxy', 'NO_PROXY'])
    vi.stubEnv(name, undefined)
  vi.stubEnv('HTTPS_PROXY', `http://127.0.0.1:${proxy.address().port}`)

  const url = 'https://sync.localhost'
  const ask = async (fingerprint?: string) =>
    text((await once(get(url, { agent: serverAgent(url, fingerprint) }), 'response'))[0])
  expect(await ask(new X509Certificate(pem).fingerprint256)).toBe('hello')
  await expect(ask('00')).rejects.toMatchObject({ code: wrongFingerprint })
  await expect(ask()).rejects.toMatchObject({ code: 'DEPTH_ZERO_SELF_SIGNED_CERT' })
  expect(asked).toEqual(Array(3).fill('sync.localhost:443'))

  expect(serverAgent('https://localhost')).toBeUndefined()
  vi.stubEnv('NO_PROXY', 'sync.localhost')
  expect(serverAgent(url)).toBeUndefined()
})
