import type { CanvasNode, NodeId } from '@wireroom/graph'
import type { Attempt } from '@wireroom/protocol'
import { decideDelivery, isRefusal, nameOf, type Refusal, refuse, targetOf } from '@wireroom/rules'
import type { PinnedTarget, Targets } from '../gate/targets.ts'
import type { Workspace } from '../workspace/workspace.ts'
import type { Couriers, Ending } from './courier.ts'
import type { ScheduleRecords } from './records.ts'

type Schedule = CanvasNode<'schedule'>

/** An attempt that has not ended. */
interface Flight {
  /** As it was when the attempt began. */
  schedule: Schedule
  attempt: Attempt
  delivered: boolean
  /** What a person has approved it for. */
  approved?: PinnedTarget
  aborter: AbortController
}

const outputKept = 2000
const over = refuse('conflict', 'The attempt is over.')
export const noPayload = refuse('invalid', 'The Schedule has no prompt or command to deliver.')

const cutShort = (delivered: boolean): Ending => ({
  outcome: 'interrupted',
  detail: `The runner stopped ${delivered ? 'before the result was known' : 'while this waited. It is not tried again'}.`,
})

/** Takes each attempt from stored to ended. A Schedule has one that waits at most. */
export class Attempts {
  readonly #flights = new Map<NodeId, Set<Flight>>()

  constructor(
    private readonly workspace: Workspace,
    private readonly records: ScheduleRecords,
    private readonly couriers: Couriers,
    private readonly targets: Targets,
  ) {
    for (const { node, id, outcome } of records.open()) {
      records.amend(node, id, { ...cutShort(outcome !== 'waiting'), endedAt: new Date().toISOString() })
    }
    workspace.onStop(() => {
      for (const flights of this.#flights.values()) {
        for (const flight of flights) this.#end(flight, cutShort(flight.delivered))
      }
    })
  }

  /** `by` is the name of the person who chose Run now. */
  begin(schedule: Schedule, at: number, by?: string): Attempt {
    const others = [...this.#flightsOf(schedule.id)]
    const flight = this.#open(schedule, at, by)
    if (others.some(({ delivered }) => !delivered)) {
      return this.#end(flight, { outcome: 'coalesced', detail: 'An earlier attempt was already waiting.' })
    }
    const running = others.find(({ attempt }) => attempt.target === flight.attempt.target)
    this.#deliver(flight, running).then(
      (ending) => this.#end(flight, ending),
      (err) => {
        if (flight.aborter.signal.aborted) return
        this.workspace.log.error({ err, node: schedule.id }, 'A Schedule could not deliver')
        this.#end(flight, {
          outcome: 'failed',
          detail: "It failed unexpectedly. Wireroom's log has the cause.",
        })
      },
    )
    return flight.attempt
  }

  miss(schedule: Schedule, at: number): void {
    this.#end(this.#open(schedule, at), { outcome: 'missed', detail: 'The runner was down or asleep.' })
  }

  /** Ends a waiting attempt that its Schedule no longer asks for. */
  review(id: NodeId): void {
    for (const flight of this.#flightsOf(id)) {
      const change = flight.delivered ? undefined : this.#changeSince(flight)
      if (change)
        this.#end(flight, { outcome: 'interrupted', detail: `The Schedule was ${change} while this waited.` })
    }
  }

  #changeSince({ schedule: then, attempt }: Flight): string | undefined {
    const { graph } = this.workspace
    const config = graph.node(then.id, 'schedule')?.config
    if (!config) return 'deleted'
    if (targetOf(graph, then.id)?.id !== attempt.target) return 'rewired'
    // The old payload may be an agent's, and must not go out on the authority of whoever replaced it.
    if (config.payload !== then.config.payload) return 'edited'
    // Run now works while paused, and a one-time Schedule pauses itself as it fires.
    return config.paused && attempt.by === undefined && then.config.at === undefined ? 'paused' : undefined
  }

  async #deliver(flight: Flight, earlier: Flight | undefined): Promise<Ending | Refusal> {
    const { schedule } = flight
    if (earlier) {
      this.#report(flight, 'waiting', 'The attempt before this one is still running.')
      await new Promise((resolve) => earlier.aborter.signal.addEventListener('abort', resolve))
    }

    let verdict = await this.#decide(flight)
    if (verdict.ok && verdict.askFirst) {
      this.#report(flight, 'waiting', 'It waits for approval in the inbox.')
      verdict = (await this.#askFirst(flight, verdict.target)) ?? (await this.#decide(flight))
    }
    if (!verdict.ok) return verdict
    if (!schedule.config.payload.trim()) return noPayload

    const { target, onBehalfOf } = verdict
    const courier = this.couriers[target.kind]
    if (!courier) return refuse('unavailable', `This runner cannot deliver to ${nameOf(target)}.`)
    return courier({
      schedule,
      target,
      fromAgent: onBehalfOf.length > 0,
      signal: flight.aborter.signal,
      recheck: async () => {
        const again = await this.#decide(flight)
        if (!again.ok) return again
        const unasked = again.askFirst && !flight.approved
        return unasked
          ? refuse('forbidden', 'Ask first was turned on while this waited.')
          : flight.approved?.check()
      },
      waits: (detail) => this.#report(flight, 'waiting', detail),
      delivered: () => this.#report(flight, 'running'),
      needsPerson: (detail) => this.#report(flight, 'needs_attention', detail),
    })
  }

  async #decide(flight: Flight): Promise<ReturnType<typeof decideDelivery>> {
    const { graph, replica, pause } = this.workspace
    if (await replica.barrier()) {
      return refuse('unavailable', 'The runner could not reach the sync server to check the Connections.')
    }
    if (pause.reason && !flight.aborter.signal.aborted) {
      this.#report(flight, 'waiting', pause.reason)
      await pause.over(flight.aborter.signal)
      return this.#decide(flight)
    }
    this.review(flight.schedule.id)
    const schedule = graph.node(flight.schedule.id, 'schedule')
    return schedule && !flight.aborter.signal.aborted ? decideDelivery(graph, schedule) : over
  }

  async #askFirst(flight: Flight, target: CanvasNode): Promise<Refusal | undefined> {
    const { schedule, aborter } = flight
    const isCommand = target.kind === 'terminal'
    const asked = await this.targets.pin(target, { asker: schedule.id, operation: 'deliver', args: {} })
    const asking = this.workspace.inbox.ask(
      {
        kind: 'ask_first',
        nodes: [schedule.id, target.id],
        title: `${schedule.label}, which an agent set up, asks to ${isCommand ? 'run a command in' : 'prompt'} ${target.label}${asked.name && ` (${asked.name})`}`,
        detail: { format: isCommand ? 'code' : 'text', text: schedule.config.payload },
        choices: [
          { id: 'approve', label: 'Approve', style: 'primary' },
          { id: 'refuse', label: 'Refuse' },
        ],
      },
      AbortSignal.any([aborter.signal, asked.moved]),
    )
    const answer = await asked.watchDuring(asking)
    if (answer?.choice !== 'approve')
      return asked.moved.reason ?? refuse('forbidden', `${answer?.by.name} refused it.`)
    flight.approved = asked
    return asked.check()
  }

  #open(schedule: Schedule, at: number, by?: string): Flight {
    const target = targetOf(this.workspace.graph, schedule.id)?.id
    const attempt = this.records.add(schedule.id, {
      at: new Date(at).toISOString(),
      outcome: 'waiting',
      by,
      target,
    })
    const flight = { schedule, attempt, delivered: false, aborter: new AbortController() }
    this.#flights.set(schedule.id, this.#flightsOf(schedule.id).add(flight))
    // What was not stored is not delivered.
    this.workspace.store.afterRollback(() => {
      this.#flightsOf(schedule.id).delete(flight)
      flight.aborter.abort()
    })
    return flight
  }

  #report(flight: Flight, outcome: 'waiting' | 'running' | 'needs_attention', detail?: string): void {
    const { schedule, attempt, aborter } = flight
    if (aborter.signal.aborted || (attempt.outcome === outcome && attempt.detail === detail)) return
    flight.attempt = { ...attempt, outcome, detail }
    flight.delivered = outcome === 'running'
    this.workspace.store.eventually(() => this.records.amend(schedule.id, attempt.id, { outcome, detail }))
  }

  /** The first ending holds. */
  #end(flight: Flight, result: Ending | Refusal): Attempt {
    const { schedule, attempt } = flight
    if (!this.#flightsOf(schedule.id).delete(flight)) return attempt
    flight.aborter.abort()
    const refusal = isRefusal(result) ? result : undefined
    const { outcome, detail, exitCode, output }: Ending = isRefusal(result)
      ? { outcome: 'blocked', detail: result.message }
      : result
    const ended = {
      outcome,
      detail,
      exitCode,
      output: output?.slice(-outputKept),
      endedAt: new Date().toISOString(),
    }
    const { store, graph, activity } = this.workspace
    store.eventually(() => {
      this.records.amend(schedule.id, attempt.id, ended)
      if (outcome === 'failed') this.records.stand(schedule.id, { unseenFailure: attempt.id })
      if (outcome === 'completed') this.records.stand(schedule.id, { unseenFailure: undefined })
    })

    const target = attempt.target === undefined ? undefined : graph.node(attempt.target)
    const did = `${flight.delivered ? 'delivered' : 'did not deliver'}${target ? ` to ${nameOf(target)}` : ''}`
    const deed = {
      action: 'schedule_attempt',
      node: target?.id ?? schedule.id,
      summary: `${did}: ${outcome.replace('_', ' ')}`,
      data: { payload: schedule.config.payload, outcome, detail, exitCode },
      refusal,
    }
    store.afterCommit(() => activity.record({ type: 'schedule', id: schedule.id }, deed))
    return { ...attempt, ...ended }
  }

  #flightsOf(id: NodeId): Set<Flight> {
    return this.#flights.get(id) ?? new Set()
  }
}
