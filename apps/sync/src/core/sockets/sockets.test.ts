import { once } from 'node:events'
import { expect, onTestFinished, test, vi } from 'vitest'
import { WebSocket } from 'ws'
import { openDocument } from '../../testing/clients.ts'
import { closeCodeOf, startTestServer } from '../../testing/test-server.ts'
import { heartbeatMs } from './sockets.ts'

test('a socket that answers no ping is ended, and one that does stays', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] })
  onTestFinished(() => vi.useRealTimers())
  const server = await startTestServer()
  onTestFinished(() => server.dispose())
  const workspace = await server.workspace()
  const alive = await openDocument(workspace)
  const url = `${workspace.url.replace('http', 'ws')}/live/${workspace.id}?token=${workspace.owner}`
  const mute = new WebSocket(url, { autoPong: false })
  const closed = closeCodeOf(mute)
  await once(mute, 'open')

  for (const _ of ['asks', 'gives up']) {
    vi.advanceTimersByTime(heartbeatMs)
    await once(alive.socket, 'ping')
    await alive.barrier()
  }
  expect(await closed).toBe(1006)
})
