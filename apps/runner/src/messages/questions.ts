// An agent's questions for the people.
import { limits } from '@wireroom/graph'
import { clip, isRefusal, type Refusal } from '@wireroom/rules'
import { z } from 'zod'
import type { Gate } from '../gate/gate.ts'
import type { Workspace } from '../workspace/workspace.ts'
import type { Letter } from './ledger.ts'
import type { Messages, Sending } from './messages.ts'

const longestQuote = 200

export function addQuestionTool({ inbox, store }: Workspace, { tools }: Gate, messages: Messages): void {
  const { ledger } = messages

  /** An agent may have ended its turn, or been restarted, before a person answers. Gives what to call if it comes. */
  function sendUnlessCollected(sending: Sending): () => void {
    let isCollected = false
    let sent: Letter | Refusal | undefined
    // A call that is waiting collects the answer before this runs.
    setImmediate(() =>
      store.eventually(() => {
        if (!isCollected) sent = messages.send(sending)
      }),
    )
    return () => {
      isCollected = true
      const letter = sent && !isRefusal(sent) ? ledger.get(sent.id) : undefined
      if (letter?.state === 'queued' && !letter.typing) messages.delivered([letter])
    }
  }

  tools.add({
    name: 'ask_human',
    readOnly: true,
    description: 'Ask the people who supervise you a question, and wait for the first answer.',
    input: z.object({
      question: z.string().trim().min(1).max(4000),
      choices: z.array(z.string().trim().min(1).max(limits.label)).max(10).optional(),
    }),
    action: () => ({ type: 'open' }),
    summary: ({ question }) => `asked: ${question}`,
    async run({ question, choices = [] }, { agent, signal, onCollected }) {
      const offered = choices.map((label, index) => ({ id: String(index), label }))
      const answer = await inbox.ask(
        { kind: 'question', nodes: [agent], title: question, choices: offered, input: 'reply' },
        signal,
      )
      if (!answer) return signal.reason as Refusal
      ledger.setHops(agent, 0)
      const choice = offered.find(({ id }) => id === answer.choice)?.label
      const result = {
        answer: choice ?? answer.text,
        remark: (choice && answer.text) || undefined,
        by: answer.by.name,
      }

      const lines = [
        `You asked ${JSON.stringify(clip(question, longestQuote))}. My answer:`,
        choice,
        answer.text,
      ]
      const collect = sendUnlessCollected({
        sender: { type: 'person', ...answer.by },
        to: agent,
        text: clip(lines.filter(Boolean).join('\n'), limits.message),
      })
      onCollected(() => {
        collect()
        return result
      })
      return result
    },
  })
}
