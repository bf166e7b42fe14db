import { answerInbox } from '@wireroom/protocol'
import { afterAll, expect, test } from 'vitest'
import { openLive } from '../support/live-client.ts'
import { startReceiver } from '../support/receiver.ts'
import { startWireroom } from '../support/wireroom.ts'

const wireroom = await startWireroom()
const receiver = await startReceiver()
const live = await openLive(wireroom)
const agent = await wireroom.actAs((await wireroom.build({ Builder: 'agent' })).Builder)
afterAll(() => wireroom.dispose())

async function askAndAnswer(question: string, meanwhile?: () => Promise<unknown>) {
  const asking = agent.call('ask_human', { question })
  await expect.poll(live.openItems).toHaveLength(1)
  await meanwhile?.()
  await live.peer.call(answerInbox, { item: live.openItems()[0].id, text: 'Yes' })
  expect(await asking).toMatchObject({ answer: 'Yes' })
  await expect.poll(live.openItems).toHaveLength(0)
}

test('only a web address is taken, and only owners see it', async () => {
  expect((await wireroom.request('POST W/webhook/test')).status).toBe(422)
  for (const url of [
    '',
    'hooks',
    receiver.url.replace('http', 'ftp'),
    receiver.url.replace('//', '//a:b@'),
    7,
  ]) {
    expect((await wireroom.request('PUT W/webhook', { url })).status, String(url)).toBe(422)
  }
  expect(await wireroom.api('PUT W/webhook', { url: ` ${receiver.url}\r\n` })).toEqual({ url: receiver.url })

  const editor = await wireroom.invite('editor', 'Guest')
  for (const route of ['webhook', 'settings', 'activity']) {
    expect(JSON.stringify(await wireroom.request(`GET W/${route}`, undefined, editor))).not.toContain(
      'secret-path',
    )
  }
})

test("an item is posted once, and an agent's words make no markup or mention", async () => {
  await askAndAnswer('`<!channel>`\n@here & co?', () => expect.poll(() => receiver.texts).toHaveLength(1))
  await askAndAnswer('Again?', () => expect.poll(() => receiver.texts.at(-1)).toContain('Again?'))
  expect(receiver.texts).toHaveLength(2)
  expect(receiver.texts[0].split('\n')).toEqual([
    'Wireroom `project` needs a person:',
    "`Builder asks: '&lt;!channel&gt;' @\u200bhere &amp; co?`",
    `${wireroom.url}/?w=${wireroom.workspace}`,
  ])
})

test('a webhook that fails or hangs delays nothing, and the owner can see why', async () => {
  receiver.status = 404
  expect((await wireroom.request('POST W/webhook/test')).body.error.message).toContain('404')

  receiver.status = undefined
  await askAndAnswer('Anyone?', () => expect.poll(() => receiver.texts.at(-1)).toContain('Anyone?'))
  await askAndAnswer('Still there?')
  // The post has not ended yet, or it would have left its own failure.
  expect((await wireroom.api('GET W/webhook')).failure).toContain('404')
  receiver.close()
  await expect
    .poll(async () => (await wireroom.api('GET W/webhook')).failure)
    .toContain('could not be reached')
  expect(await wireroom.api('PUT W/webhook', { url: null })).toEqual({ url: null })
})
