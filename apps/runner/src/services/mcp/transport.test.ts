import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { expect, test } from 'vitest'
import { JsonTransport } from './transport.ts'

setFlagsFromString('--expose-gc')
const collectGarbage = runInNewContext('gc')

test('a session that stays open keeps no answer, and a cancelled call ends', async () => {
  const transport = new JsonTransport({ sessionIdGenerator: () => 'one' })
  transport.onmessage = ({ id, method }) =>
    method === 'cancelled'
      ? transport.abandon(id)
      : transport.send({ jsonrpc: '2.0', id, result: { method } })
  const headers = {
    accept: 'application/json, text/event-stream',
    'content-type': 'application/json',
    'mcp-session-id': 'one',
  }
  const ask = (id: number, method: string, params = {}) =>
    transport.handleRequest(new Request('http://runner/mcp', { method: 'POST', headers }), {
      parsedBody: { jsonrpc: '2.0', id, method, params },
    })
  await ask(0, 'initialize', {
    protocolVersion: '2025-06-18',
    capabilities: {},
    clientInfo: { name: 'a', version: '1' },
  })

  const answer = new WeakRef(await ask(1, 'ping'))
  expect(await answer.deref().json()).toMatchObject({ id: 1, result: { method: 'ping' } })
  await expect.poll(() => collectGarbage() ?? answer.deref() === undefined).toBe(true)
  expect((await ask(2, 'cancelled')).status).toBe(202)
})
