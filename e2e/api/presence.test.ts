// The page's own replica, with a real server.
import { expect, onTestFinished, test, vi } from 'vitest'
import { WebSocket } from 'ws'
import { Replica } from '../../apps/web/src/data/workspace/replica.ts'
import { startSync } from '../support/hosted.ts'

// Node has no IndexedDB to keep the page's copy in.
vi.mock('../../apps/web/src/data/workspace/kept-copy.ts')

test('a page that reconnects sees who is there, although they have not moved', async () => {
  const sync = await startSync()
  onTestFinished(() => sync.dispose())
  const [{ epoch }] = (await sync.api('GET /api/me')).workspaces
  vi.stubGlobal('location', new URL(sync.url))
  vi.stubGlobal('localStorage', { getItem: () => null, setItem() {} })
  vi.stubGlobal(
    'WebSocket',
    class extends WebSocket {
      constructor(url) {
        super(`${url}&token=${sync.token}`)
      }
    },
  )
  function open() {
    const replica = new Replica({
      workspace: sync.workspace,
      epoch,
      role: 'owner',
      onOutdated() {},
      checkAccess() {},
      onPastLimit() {},
    })
    onTestFinished(() => replica.close())
    // Each page announces itself anew every 15 seconds, which would hide the gap.
    clearInterval(replica.awareness._checkInterval)
    replica.awareness.setLocalStateField('inside', 'plan')
    return replica
  }
  const [one, other] = [open(), open()]
  const seenByBoth = () => [one, other].map(({ visitors }) => visitors.get().map(({ client }) => client))
  const eachOther = [[other.doc.clientID], [one.doc.clientID]]
  await expect.poll(seenByBoth).toEqual(eachOther)

  await sync.stop()
  await expect.poll(seenByBoth).toEqual([[], []])
  await sync.start()
  await expect.poll(seenByBoth).toEqual(eachOther)
})
