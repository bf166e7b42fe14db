import { once } from 'node:events'
import { createServer } from 'node:http'
import { expect, onTestFinished, test, vi } from 'vitest'
import { Failure } from '../platform/failure.ts'
import { exportCanvas } from './transfer.ts'

test.for([
  ['refuses in JSON of its own', (answer) => answer.writeHead(413).end('{"message":"No"}'), /answered 413/],
  ['cuts the answer short', (answer) => answer.write('{', () => answer.destroy()), /cannot be reached/],
])('a proxy that %s ends an export with a sentence', async ([, misbehave, sentence]) => {
  const proxy = createServer(({ url }, answer) => {
    answer.setHeader('content-type', 'application/json')
    if (url === '/api/me') answer.end(JSON.stringify({ workspaces: [{ id: 'one', name: 'One' }] }))
    else misbehave(answer)
  })
  await once(proxy.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void proxy.close())
  vi.stubEnv('WIREROOM_TOKEN', 'token')

  const url = `http://127.0.0.1:${proxy.address().port}`
  const failure = await exportCanvas('-', { data: '', url }).catch((error) => error)
  expect(failure).toBeInstanceOf(Failure)
  expect(failure.message).toMatch(sentence)
})
