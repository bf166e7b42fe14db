import { limits, type NodeId } from '@wireroom/graph'
import {
  type Action,
  decide,
  isRefusal,
  nameOf,
  type Refusal,
  refuse,
  refuseInput,
  type Verdict,
} from '@wireroom/rules'
import { z } from 'zod'
import type { Workspace } from '../workspace/workspace.ts'
import { askFirst } from './ask-first.ts'
import { Handles, type Held, type Outcome } from './handles.ts'
import { firstPage } from './pages.ts'
import type { ToolCall, WithImage } from './tool.ts'
import { Toolbox } from './toolbox.ts'

interface Flight {
  agent: NodeId
  action: Action
  end(refusal: Refusal): void
}

const flightsPerAgent = 64
const cancelled = refuse('unavailable', 'The call was cancelled.')

/** The one way from an agent to a tool: barrier, rules, log, and only then the handler. */
export class Gate {
  readonly tools: Toolbox
  readonly #handles = new Handles()
  readonly #flights = new Set<Flight>()

  constructor(private readonly workspace: Workspace) {
    this.tools = new Toolbox(workspace.graph)
    this.tools.add({
      name: 'wait',
      description:
        'Go on from a result that has a `handle`: wait for a call that answered `pending`, or get the next ' +
        'page of one that answered `truncated`.',
      input: z.object({ handle: z.string().max(64) }),
      action: () => ({ type: 'open' }),
      summary: false,
      // `run` has its own patience, and answers with the same handle.
      patience: () => 2 * limits.blockingCallSeconds,
      run: ({ handle }, { agent }) => this.#collect(agent, handle),
    })

    workspace.graph.subscribe(({ access }) => {
      for (const flight of access ? this.#flights : []) {
        const verdict = this.#decide(flight.agent, flight.action)
        if (!verdict.ok) queueMicrotask(() => flight.end(verdict))
      }
    })
  }

  /** `signal` is the client's cancellation. Never rejects. */
  async call(agent: NodeId, name: string, rawArgs: unknown, signal?: AbortSignal): Promise<Outcome> {
    try {
      return (await this.workspace.replica.barrier()) ?? (await this.#admit(agent, name, rawArgs, signal))
    } catch (error) {
      return this.#fault(error, name)
    }
  }

  async #admit(agent: NodeId, name: string, rawArgs: unknown, signal?: AbortSignal): Promise<Outcome> {
    const { activity, graph } = this.workspace
    const actor = { type: 'agent', id: agent } as const
    const refuseEarly = (refusal: Refusal) => {
      activity.record(actor, { action: name.slice(0, 64), summary: `called ${name.slice(0, 64)}`, refusal })
      return refusal
    }

    const found = this.tools.find(agent, name, rawArgs)
    if (isRefusal(found)) return refuseEarly(found)
    const { tool } = found
    const { data: args, error } = tool.input.safeParse(found.args)
    if (error) return refuseEarly(refuseInput(error))
    if ([...this.#flights].filter((flight) => flight.agent === agent).length >= flightsPerAgent) {
      return refuseEarly(refuse('busy', `You have ${flightsPerAgent} calls running. Wait for some to end.`))
    }

    const action = tool.action(args)
    const node = 'node' in action ? graph.node(action.node) : undefined
    const summary = tool.summary !== false && tool.summary(args, node ? nameOf(node) : 'an unknown Node')
    const log = (refusal?: Refusal) => {
      if (summary) activity.record(actor, { action: tool.name, node: node?.id, summary, data: args, refusal })
    }
    const verdict = this.#decide(agent, action)
    if (!verdict.ok) {
      log(verdict)
      return verdict
    }

    const { outcome, end, collected } = this.#fly(agent, action, tool.name, async (call) => {
      const withheld = verdict.askFirst ? await askFirst(this.workspace, tool, args, action, call) : undefined
      if (withheld) return withheld
      log()
      return tool.run(args, call)
    })
    const logged = outcome.then((result) => {
      if (isRefusal(result)) log(result)
      return result
    })

    // Some clients cancel a call after its answer, so a cancellation counts only while they are waiting.
    const cancel = () => end(cancelled)
    signal?.addEventListener('abort', cancel)
    const answer = await within(tool.patience?.(args) ?? limits.blockingCallSeconds, logged)
    signal?.removeEventListener('abort', cancel)
    const held = { action, outcome: logged, collected }
    return answer
      ? this.#handOver(agent, held, answer)
      : { pending: true, handle: this.#handles.add(agent, held) }
  }

  /** Runs a call, and ends it at once if the agent loses the access that it needs. */
  #fly(agent: NodeId, action: Action, name: string, run: (call: ToolCall) => Promise<Outcome>) {
    const aborter = new AbortController()
    let settle: (outcome: Outcome) => void
    const outcome = new Promise<Outcome>((resolve) => {
      settle = (result) => {
        this.#flights.delete(flight)
        resolve(result)
      }
    })
    const end = (refusal: Refusal) => {
      if (!this.#flights.has(flight)) return
      settle(refusal)
      aborter.abort(refusal)
    }
    const flight = { agent, action, end }
    this.#flights.add(flight)

    const recheck = async () => {
      const verdict = (await this.workspace.replica.barrier()) ?? this.#decide(agent, action)
      return verdict.ok ? (aborter.signal.reason as Refusal | undefined) : verdict
    }
    let receipt: (() => void) | undefined
    const onCollected = (listener: () => void) => {
      receipt = listener
    }
    run({ agent, signal: aborter.signal, recheck, onCollected }).then(
      (result) => settle(result),
      (error) => aborter.signal.aborted || settle(this.#fault(error, name)),
    )
    return { outcome, end, collected: () => receipt?.() }
  }

  async #collect(agent: NodeId, handle: string): Promise<Outcome> {
    const held: Held | undefined = this.#handles.get(agent, handle)
    if (!held)
      return refuse('not_found', 'That handle is unknown. It has expired, or Wireroom has restarted.')
    const outcome = await within(limits.blockingCallSeconds, held.outcome)
    if (!outcome) return { pending: true, handle }
    const verdict = this.#decide(agent, held.action)
    return verdict.ok ? this.#handOver(agent, held, outcome) : verdict
  }

  #handOver(agent: NodeId, { action, collected }: Held, outcome: Outcome): Outcome {
    if (isRefusal(outcome)) return outcome
    collected?.()
    const { image, ...result }: WithImage = outcome
    const { page, rest } = firstPage(result, limits.toolResult)
    const handle = rest && this.#handles.add(agent, { action, outcome: Promise.resolve(rest) })
    return { ...page, ...(handle && { truncated: true, handle }), image }
  }

  #decide(agent: NodeId, action: Action): Verdict {
    return decide(this.workspace.graph, { type: 'agent', id: agent }, action, this.workspace.sources)
  }

  #fault(err: unknown, tool: string): Refusal {
    this.workspace.log.error({ err, tool }, 'A tool failed')
    return refuse('unavailable', "The tool failed unexpectedly. Tell a person: Wireroom's log has the cause.")
  }
}

/** The promise's value, or nothing if that takes longer. */
export function within<T>(seconds: number, promise: Promise<T>): Promise<T | undefined> {
  let timer: NodeJS.Timeout
  const late = new Promise<undefined>((resolve) => {
    timer = setTimeout(resolve, seconds * 1000, undefined)
  })
  return Promise.race([promise, late]).finally(() => clearTimeout(timer))
}
