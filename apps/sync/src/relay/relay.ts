// Joins browsers to their Workspace's runner. Sync adds who is asking, and reads nothing of the answers.
import { EventEmitter } from 'node:events'
import {
  appendActivity,
  attend,
  type Call,
  closeCodes,
  hello,
  linkProtocol,
  Peer,
  type Request,
  type Responder,
  Router,
  runnerReady,
  watchActivity,
  watchInbox,
  watchRunner,
} from '@wireroom/protocol'
import { type Person, type Refusal, refuse } from '@wireroom/rules'
import type { z } from 'zod'
import type { ActivityLog } from '../activity/activity-log.ts'
import type { Attendance } from '../activity/attendance.ts'
import { type RunnerIdentity, sightRunner } from '../identity/runners.ts'
import { logFault } from '../log.ts'
import type { Client, Visitor } from '../sockets/client.ts'
import type { Database } from '../store/database.ts'
import type { Webhooks } from '../webhook/webhooks.ts'
import { readWorkspace } from '../workspaces/workspaces.ts'

interface Link {
  client: Client
  peer: Peer
  isReady: boolean
}

export const runnerOffline = refuse(
  'unavailable',
  'This Workspace\'s runner is not connected. Run "wireroom up" in its project folder.',
)
/** To give way to the newcomer would end every session of the runner that is at work. */
const runnerTaken = refuse(
  'conflict',
  "Another runner serves this Workspace. Stop it, or remove it in the Workspace's settings, then start this one.",
)
const runnerBehind = refuse('busy', 'The runner is behind with its requests. Try again in a moment.')

export class Relay {
  readonly #links = new Map<string, Link>()
  readonly #changes = new EventEmitter<Record<string, []>>().setMaxListeners(0)

  constructor(
    private readonly database: Database,
    private readonly activity: ActivityLog,
    private readonly attendance: Attendance,
    private readonly webhooks: Webhooks,
  ) {}

  isOnline(workspace: string): boolean {
    return this.#ready(workspace) !== undefined
  }

  /** The id of the runner that serves the Workspace now. */
  async linkedRunner(workspace: string): Promise<string | undefined> {
    return this.#ready(workspace)?.client.who.id
  }

  /** Calls the runner for a person, or with none for sync itself. */
  async call<Params extends z.ZodType, Result>(
    workspace: string,
    method: Call<Params, Result>,
    params: z.input<Params>,
    by?: Visitor,
  ): Promise<Result | Refusal> {
    // The runner's settings may change between its welcome and its being ready.
    const link = by ? this.#ready(workspace) : this.#links.get(workspace)
    if (link?.client.isCongested) return runnerBehind
    return link ? link.peer.call(method, params, { person: by && personOf(by) }) : runnerOffline
  }

  serveRunner(client: Client<RunnerIdentity>): void {
    const { id: runner, workspace } = client.who
    const router = new Router(logFault)
    const peer = peerOn(client, (request, responder) => {
      router.dispatch({ ...request, person: undefined }, responder)
    })
    const link: Link = { client, peer, isReady: false }

    router.call(hello, async ({ protocol, folder, version }) => {
      const agreed = Math.min(protocol.max, linkProtocol.max)
      if (agreed < Math.max(protocol.min, linkProtocol.min)) {
        const older = protocol.max < linkProtocol.min ? 'runner' : 'sync server'
        return refuse(
          'conflict',
          `The runner and the sync server differ in version, so upgrade the ${older}.`,
        )
      }
      const previous = this.#links.get(workspace)
      if (previous && previous.client.who.id !== runner) return runnerTaken
      if (previous !== link) previous?.client.close(closeCodes.replaced, 'Another runner has linked.')
      this.#links.set(workspace, link)
      await sightRunner(this.database.sql, runner, { folder, version })
      const { epoch, settings } = await readWorkspace(this.database.sql, workspace)
      return { protocol: agreed, workspace, runner, epoch, settings }
    })
    router.call(runnerReady, () => {
      if (this.#links.get(workspace) !== link) return refuse('invalid', 'A runner says hello first.')
      if (!link.isReady) this.#followInbox(workspace, peer)
      link.isReady = true
      this.#changes.emit(workspace)
    })
    router.call(appendActivity, ({ outbox, events }) => this.activity.receive(workspace, outbox, events))

    client.onClose(() => {
      if (this.#links.get(workspace) !== link) return
      this.#links.delete(workspace)
      sightRunner(this.database.sql, runner).catch((error) => logFault(error, 'a runner leaving'))
      if (link.isReady) this.#changes.emit(workspace)
    })
  }

  servePerson(client: Client<Visitor>): void {
    const { workspace } = client.who
    const router = new Router(logFault)
    router.stream(watchRunner, (_, sink, { signal }) => {
      const tell = () => sink.send({ online: this.isOnline(workspace) })
      this.#changes.on(workspace, tell)
      signal.addEventListener('abort', () => this.#changes.off(workspace, tell))
      tell()
    })
    router.stream(watchActivity, (_, sink, { signal }) => this.activity.watch(workspace, sink.send, signal))
    router.stream(attend, async (_, sink, { signal }) =>
      sink.send(await this.attendance.arrive(client.who, signal)),
    )

    peerOn(client, (asked, responder) => {
      const request = { ...asked, person: personOf(client.who) }
      const link = this.#ready(workspace)
      if (router.has(request.method)) router.dispatch(request, responder)
      else if (!link) responder.end(runnerOffline)
      else if (link.client.isCongested) responder.end(runnerBehind)
      else link.peer.relay(request, responder)
    })
  }

  #followInbox(workspace: string, runner: Peer): void {
    const person: Person = { type: 'person', id: '', name: 'Wireroom', role: 'viewer' }
    let heard = 0
    void runner.watch(watchInbox, {}, (changes) => this.webhooks.hear(workspace, changes, heard++ === 0), {
      person,
    })
  }

  #ready(workspace: string): Link | undefined {
    const link = this.#links.get(workspace)
    return link?.isReady ? link : undefined
  }
}

function personOf({ type, id, name, role }: Visitor): Person {
  return { type, id, name, role }
}

function peerOn(client: Client, onRequest: (request: Request, responder: Responder) => void): Peer {
  const peer = new Peer((frame) => client.send(frame), onRequest)
  client.onMessage((message) => peer.receive(message))
  client.onClose(() => peer.close())
  return peer
}
