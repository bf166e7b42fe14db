// Many agents talking at once, and what Wireroom adds to each prompt.
import assert from 'node:assert/strict'
import { startWireroom } from '../../e2e/support/wireroom.ts'
import { budgetRow, type Row } from '../support/measure.ts'
import { residentMegabytes } from '../support/process-use.ts'

const agentCount = 20
const messagesPerAgent = 50
/** Each round is 1,000 messages. The first ones let the heap reach its working size. */
const [warmUpRounds, measuredRounds] = [3, 3]

export async function messages(): Promise<Row[]> {
  const wireroom = await startWireroom()
  try {
    await wireroom.api('PATCH W/settings', { messageHopLimit: 1000 })
    const labels = Array.from({ length: agentCount }, (_, index) => `Agent ${index}`)
    const nodes = Object.fromEntries([['Hub', 'note'], ...labels.map((label) => [label, 'agent'])])
    const made = await wireroom.build<string>(nodes, ...labels.map((label) => `Hub - ${label}`))
    const ids = labels.map((label) => made[label] ?? '')
    const clients = await Promise.all(ids.map((id) => wireroom.actAs(id)))

    /** Each agent writes to three peers in turn while it reads its own mail. Answers with the faults found. */
    async function round(): Promise<number> {
      const sent = new Map<string, string[]>()
      const received = new Map<string, string[]>()
      const note = (into: typeof sent, pair: string, text: string) =>
        into.set(pair, [...(into.get(pair) ?? []), text])
      async function read(index: number): Promise<void> {
        const answer = await clients[index]?.call('messages_read')
        for (const { from, to, text } of answer.messages) note(received, `${from} ${to}`, text)
      }
      await Promise.all(
        clients.map(async (client, index) => {
          for (let count = 0; count < messagesPerAgent; count++) {
            const [to, text] = [ids[(index + 1 + (count % 3)) % agentCount], `${count} ${'word '.repeat(40)}`]
            assert.equal((await client.call('message_send', { to, text })).state, 'queued')
            note(sent, `${ids[index]} ${to}`, text)
            if (count % 5 === 4) await read(index)
          }
        }),
      )
      await Promise.all(ids.map((_, index) => read(index)))
      return [...sent].filter(([pair, texts]) => texts.join() !== received.get(pair)?.join()).length
    }

    const memory: number[] = []
    for (let count = 0; count < warmUpRounds + measuredRounds; count++) {
      assert.equal(await round(), 0, 'Messages were lost, doubled or reordered.')
      memory.push(residentMegabytes(wireroom.pidOf('runner')))
    }
    const growth = (memory.at(-1) ?? 0) / (memory[warmUpRounds - 1] ?? 1)
    const work =
      "The runner's memory after 6,000 messages among 20 agents against after 3,000, none lost or reordered"
    return [budgetRow(work, growth, 1.15, 'times')]
  } finally {
    await wireroom.dispose()
  }
}
