import { once } from 'node:events'
import { expect, onTestFinished, test } from 'vitest'
import { WebSocket } from 'ws'
import { run } from '../support/command.ts'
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
    expect((await command('share', '127.0.0.2')).stdout).toContain(outside)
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
