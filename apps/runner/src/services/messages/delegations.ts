import { Multimap, type NodeId } from '@wireroom/graph'
import { isRefusal, type Refusal, refuse } from '@wireroom/rules'
import type { ToolCall } from '../../core/gate/tool.ts'
import type { Pause } from '../../core/workspace/pause.ts'
import type { Letter } from './ledger.ts'
import type { Messages, Sending } from './messages.ts'

const replyIsHeld = refuse(
  'unavailable',
  'A person now holds your messages. If they approve the reply, it comes as a message. Do not send the task again.',
)

/** Tasks whose senders are waiting for the reply. */
export class Delegations {
  readonly #open = new Multimap<NodeId, Letter>()

  constructor(
    private readonly messages: Messages,
    private readonly pause: Pick<Pause, 'refusal'>,
  ) {}

  async delegate(
    sending: Pick<Sending, 'sender' | 'to' | 'text'>,
    call: ToolCall,
  ): Promise<object | Refusal> {
    const { messages } = this
    if (this.#waitsOn(sending.to, call.agent)) {
      const message = 'That agent is waiting for you, so each would wait for the other. Answer it first.'
      return refuse('conflict', message, { node: sending.to })
    }
    const task = messages.send({ ...sending, kind: 'delegation', signal: call.signal })
    if (isRefusal(task)) return task

    this.#open.toggle(call.agent, task, true)
    const reply = await this.#replyTo(task, call.signal)
    this.#open.toggle(call.agent, task, false)
    if (isRefusal(reply)) return reply

    // Until then it stays queued, so an agent that stops waiting still gets it, as a message.
    call.onCollected(() => this.#collect(task, reply))
    return { id: task.id }
  }

  /** While the reply waited, people may have held, edited or rejected it, or paused all agents. */
  #collect(task: Letter, reply: Letter): object | Refusal {
    const { messages } = this
    const current = () => messages.ledger.get(reply.id) ?? reply
    if (current().state === 'queued' && !current().typing) {
      if (this.pause.refusal) return this.pause.refusal
      if (messages.admit(current())) messages.delivered([current()])
    }
    const letter = current()
    if (letter.state === 'held') return replyIsHeld
    return refusalFor({ ...letter, turn: undefined }, 'reply') ?? { id: task.id, reply: letter.text }
  }

  #replyTo(task: Letter, signal: AbortSignal): Promise<Letter | Refusal> {
    const { ledger } = this.messages
    return new Promise((resolve) => {
      const settle = (outcome: Letter | Refusal) => {
        ledger.off('change', follow)
        resolve(outcome)
      }
      const follow = (letter: Letter) => {
        const isReply = letter.replyTo === task.id && letter.from === task.to && letter.to === task.from
        if (!isReply && letter.id !== task.id) return
        const refusal = refusalFor(letter, isReply ? 'reply' : 'task')
        if (refusal) settle(refusal)
        else if (isReply && letter.state === 'queued') settle(letter)
      }
      ledger.on('change', follow)
      signal.addEventListener('abort', () => settle(signal.reason as Refusal))
    })
  }

  #waitsOn(from: NodeId, target: NodeId): boolean {
    const seen = new Set([from])
    for (const agent of seen) for (const { to } of this.#open.get(agent)) seen.add(to)
    return seen.has(target)
  }
}

function refusalFor({ state, reason, decidedBy, turn }: Letter, what: 'task' | 'reply'): Refusal | undefined {
  if (state === 'rejected')
    return refuse('forbidden', `${decidedBy} rejected the ${what}. Do not send it again.`)
  if (state === 'failed') return refuse('unavailable', `The ${what} was not delivered. ${reason}`)
  if (turn?.how === 'interrupted')
    return refuse('unavailable', 'The agent was interrupted before it answered.')
  if (turn?.how === 'failed') return refuse('unavailable', "The agent's turn failed before it answered.")
  return undefined
}
