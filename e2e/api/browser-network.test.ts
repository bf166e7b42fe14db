import { createServer } from 'node:http'
import { answerInbox, browserNavigate } from '@wireroom/protocol'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { hosts, lanPrograms, ownAddress, WireroomOnLan } from '../support/lan.ts'
import { type LiveClient, openLive } from '../support/live-client.ts'
import { needs } from '../support/needs.ts'

describe.runIf(needs('chromium', ...lanPrograms))('a Browser Node on a private network', () => {
  let wireroom: WireroomOnLan
  let owner: LiveClient
  let editor: LiveClient
  let ids: Record<'Tester' | 'Web' | 'Other', string>
  let agent: Awaited<ReturnType<WireroomOnLan['actAs']>>
  /** The addresses at which a connection has arrived. */
  const reached = new Set<string | undefined>()
  const site = createServer(({ url = '', headers }, response) => {
    const location = new URL(url, 'http://site').searchParams.get('to')
    if (location) response.writeHead(302, { location }).end()
    else response.writeHead(200, { 'content-type': 'text/html' }).end(`<title>At ${headers.host}</title>`)
  })

  beforeAll(async () => {
    wireroom = await WireroomOnLan.start()
    for (const host of [...Object.values(hosts), ownAddress, '127.0.0.1']) {
      await wireroom.listen(host, 80, (socket) => {
        reached.add(socket.localAddress)
        site.emit('connection', socket)
      })
    }
    owner = await openLive(wireroom)
    editor = await openLive(wireroom, await wireroom.invite('editor', 'Eddie'))
    ids = await wireroom.build({ Tester: 'agent', Web: 'browser', Other: 'browser' }, 'Tester - Web')
    await wireroom.batch({
      op: 'grant',
      agent: ids.Tester,
      node: ids.Web,
      connectors: ['browser-full-access'],
    })
    agent = await wireroom.actAs(ids.Tester)
  })
  afterAll(() => {
    for (const client of [owner, editor]) client.close()
    return wireroom.dispose()
  })

  const call = (operation, args = {}) => agent.finish(agent.operate(ids.Web, `browser_${operation}`, args))
  const open = (host: string) => call('navigate', { url: `http://${host}` })
  const asked = () => owner.openItems().map(({ title }) => title.replace('Web asks to open ', ''))
  async function answer(host: string, choice: string, { peer } = owner) {
    await expect.poll(asked).toContain(host)
    const { id } = owner.openItems()[asked().indexOf(host)]
    const refusal = await peer.call(answerInbox, { item: id, choice })
    if (!refusal) await expect.poll(asked).not.toContain(host)
    return refusal
  }

  test('loopback and public hosts open, and no route leads to a private one', async () => {
    for (const host of ['localhost', hosts.outside])
      expect(await open(host)).toMatchObject({ title: `At ${host}` })
    await call('evaluate', {
      script: `Promise.allSettled([
        fetch('http://${hosts.printer}'),
        new Promise((onclose) => Object.assign(new WebSocket('ws://${ownAddress}'), { onclose })),
        new Promise((onload) => document.body.append(Object.assign(document.createElement('iframe'), { src: 'http://${hosts.linkLocal}', onload }))),
      ]).then(() => 0)`,
    })
    for (const host of [
      `${hosts.outside}/?to=http://${hosts.intranet}`,
      `[::ffff:${hosts.intranet}]`,
      hosts.intranet,
    ])
      expect((await open(host)).error, host).toMatchObject({
        code: 'forbidden',
        message: expect.stringContaining('in the inbox'),
      })
    const waiting = [hosts.printer, ownAddress, hosts.linkLocal, hosts.intranet, '[::ffff:a4d:2]'].map(
      (host) => `${host}:80`,
    )
    await expect.poll(() => asked().sort()).toEqual(waiting.sort())
    expect(owner.openItems()[0]).toMatchObject({ kind: 'access_request', nodes: [ids.Web] })
    expect((await open(`${hosts.printer}:81`)).error.message).toContain('answered for the others')

    for (const host of [ownAddress, hosts.linkLocal, '[::ffff:a4d:2]'])
      await answer(`${host}:80`, 'refuse', editor)
    expect((await open(hosts.linkLocal)).error.message).toContain('Eddie has refused it')
    expect(asked()).toHaveLength(2)
    expect([...reached].sort()).toEqual(['127.0.0.1', hosts.outside])
  })

  test('only a person with machine access allows one, and the page then loads', async () => {
    await open(hosts.intranet)
    expect(await answer(`${hosts.intranet}:80`, 'allow', editor)).toMatchObject({ code: 'forbidden' })
    await answer(`${hosts.intranet}:80`, 'allow')
    await expect.poll(() => call('read')).toMatchObject({ title: `At ${hosts.intranet}` })

    const elsewhere = (host: string) =>
      editor.peer.call(browserNavigate, { node: ids.Other, url: `http://${host}` })
    expect(await elsewhere(hosts.intranet)).toMatchObject({ code: 'forbidden' })
    await answer(`${hosts.printer}:80`, 'workspace')
    expect(await elsewhere(hosts.printer)).toMatchObject({ title: `At ${hosts.printer}` })
    await wireroom.batch({ op: 'delete', node: ids.Other })
    await expect.poll(asked).toEqual([])
  })

  test('what such a person types is allowed, but not where its name is pointed later', async () => {
    wireroom.setNames({ 'wiki.test': hosts.intranet, 'shop.test': hosts.outside })
    for (const name of ['wiki.test', 'shop.test']) {
      const place = await owner.peer.call(browserNavigate, { node: ids.Web, url: `http://${name}` })
      expect(place).toMatchObject({ title: `At ${name}` })
    }
    wireroom.setNames({ 'wiki.test': hosts.linkLocal, 'shop.test': hosts.intranet })
    await wireroom.stop()
    await wireroom.start()
    agent = await wireroom.reconnect(agent)
    for (const name of ['wiki.test', 'shop.test'])
      expect((await open(name)).error?.code, name).toBe('forbidden')
    expect(reached).not.toContain(hosts.linkLocal)
  })

  test('allowances outlast a restart, and can be listed, given and taken back over HTTP', async () => {
    const route = `W/nodes/${ids.Web}`
    expect((await wireroom.api(`GET ${route}/allowed`)).allowed).toEqual([
      { host: `${hosts.intranet}:80`, scope: 'node' },
      { host: `${hosts.printer}:80`, scope: 'workspace' },
      { host: 'wiki.test:80', scope: 'node' },
    ])
    expect(await open(hosts.intranet)).toMatchObject({ status: 200 })
    await wireroom.api(`POST ${route}/disallow`, { host: `${hosts.intranet}:80` })
    expect((await open(hosts.intranet)).error?.code).toBe('forbidden')

    const url = `http://${hosts.intranet}`
    const token = await wireroom.invite('editor', 'Edna')
    expect((await wireroom.request(`POST ${route}/allow`, { url }, token)).status).toBe(403)
    await wireroom.api(`POST ${route}/allow`, { url })
    expect(await open(hosts.intranet)).toMatchObject({ status: 200 })
  })
})
