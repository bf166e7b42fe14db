import { History, isTooNew, rootsOf } from '@wireroom/graph'
import { closeCodes, documentMessage, encodeBarrier, type Presence, socketPaths } from '@wireroom/protocol'
import { hasRole, openGraph, type Role } from '@wireroom/rules'
import { readVarUint } from 'lib0/decoding'
import type { Awareness } from 'y-protocols/awareness'
import { WebsocketProvider } from 'y-websocket'
import * as Y from 'yjs'
import { Cell } from '../../ui/state/cell.ts'
import { keyProtocols } from '../api/browser-key.ts'
import { socketUrl } from '../live/socket-url.ts'
import type { Copy } from './copies.ts'
import { endCopy } from './ended-copies.ts'
import { keepCopy } from './kept-copy.ts'
import { SaveTracker } from './save-tracker.ts'

/** `restored` and `too-new` are final: the replica has stopped syncing and must not be edited. */
export type ReplicaPhase = 'loading' | 'ready' | 'restored' | 'too-new'

/** Another open page. One person may have several. */
export type Visitor = Presence & { client: number }

export interface ReplicaOptions {
  workspace: string
  epoch: string
  /** Sync serves the page only while this is still the person's role. An editor's page keeps a copy in the browser. */
  role: Role
  /** Another tab has removed that copy. This replica has stopped, and a new one must take its place. */
  onOutdated(): void
  /**
   * Called when the socket closes or is refused, since a browser cannot see why an upgrade failed, and when it is
   * back, since a change of rights in between had no socket to close.
   */
  checkAccess(): void
  /** Sync refused this page's edits. They are offered again, since this page or another may undo the cause. */
  onPastLimit(reason: string): void
}

/** Between offers of edits that were refused. Each refusal costs the server a rebuild of its copy. */
const offerMs = { first: 1000, longest: 30_000 }

/** This page's copy of a Canvas, and its socket to the sync server. */
export class Replica {
  readonly doc = new Y.Doc()
  readonly graph = openGraph(this.doc)
  readonly history = new History(this.graph)
  readonly phase = new Cell<ReplicaPhase>('loading')
  readonly visitors = new Cell<Visitor[]>([])
  readonly saves = new SaveTracker((barrier) => this.#provider.ws?.send(encodeBarrier(barrier)))
  readonly #provider: WebsocketProvider
  readonly #copy: Copy | undefined
  #dismissed = false
  /** How many times in a row sync has refused this page's edits. */
  #refusals = 0
  #nextOffer: ReturnType<typeof setTimeout> | undefined

  constructor({ workspace, epoch, role, checkAccess, onOutdated, onPastLimit }: ReplicaOptions) {
    const { doc, saves } = this
    const provider = new WebsocketProvider(socketUrl(''), socketPaths.document(workspace).slice(1), doc, {
      params: { epoch, role },
      protocols: keyProtocols(),
      connect: false,
      // Tabs that talked to each other directly would get around roles and epochs.
      disableBc: true,
      shouldReconnect: ({ code }) => code !== closeCodes.staleEpoch && code !== closeCodes.pastLimit,
    })
    this.#provider = provider
    provider.messageHandlers[documentMessage.barrier] = (_, decoder) => {
      if (this.#refusals === 0) return saves.answered(readVarUint(decoder))
      this.#refusals = 0
      saves.synced()
    }
    provider.on('sync', (synced) => {
      if (!synced) return
      this.#dismissed = false
      // A page that was refused stays offline until an answered barrier shows that its edits were taken.
      if (this.#refusals > 0) provider.ws?.send(encodeBarrier(0))
      else saves.synced()
      this.#show()
    })
    let hasDropped = false
    provider.on('connection-close', (event) => {
      saves.dropped()
      // The person may have cleared this site's data, and signed in again in another tab.
      provider.protocols = keyProtocols()
      this.#dismissed ||= event?.code === closeCodes.unauthenticated
      if (event?.code === closeCodes.staleEpoch) this.phase.set('restored')
      if (event?.code === closeCodes.pastLimit) {
        const pause = Math.min(offerMs.first * 2 ** this.#refusals++, offerMs.longest)
        this.#nextOffer = setTimeout(() => this.#offerAgain(), pause)
        onPastLimit(event.reason)
      }
      hasDropped = true
      if (!doc.isDestroyed) checkAccess()
    })
    provider.on('status', ({ status }) => {
      if (status === 'connected' && hasDropped) checkAccess()
      if (status !== 'disconnected') return
      // Yjs drops the others but keeps their clocks, and would ignore them until they next change or renew.
      const { meta } = provider.awareness
      for (const client of meta.keys()) if (client !== doc.clientID) meta.delete(client)
    })
    doc.on('update', (_, origin) => {
      if (origin !== provider) saves.edited()
      if (this.#nextOffer !== undefined) this.#offerAgain()
    })
    rootsOf(doc).meta.observe(() => {
      if (!isTooNew(doc)) return
      this.phase.set('too-new')
      provider.disconnect()
    })
    provider.awareness.on('change', () => this.visitors.set(this.#readVisitors()))

    this.#copy = hasRole(role, 'editor') ? { workspace, epoch } : undefined
    void this.#start(() => {
      provider.disconnect()
      onOutdated()
    })
  }

  get awareness(): Awareness {
    return this.#provider.awareness
  }

  /** Resolves once this page holds every edit that the server has confirmed to anyone. */
  catchUp(): Promise<boolean> {
    this.saves.edited()
    return this.saves.saved()
  }

  /** Drops the socket and dials again, for when it may be dead without having closed. */
  redial(): void {
    if (!this.#provider.shouldConnect) return
    this.#provider.disconnect()
    this.#provider.connect()
  }

  /** A person whom sync turned out keeps no copy in their browser. */
  close(): void {
    if (this.#dismissed && this.#copy) endCopy(this.#copy, 'no-access')
    clearTimeout(this.#nextOffer)
    this.doc.destroy()
    this.#provider.destroy()
  }

  // Loading first means that only what the server lacks is sent.
  async #start(onCopyRemoved: () => void): Promise<void> {
    if (this.#copy) await keepCopy(this.#copy, this.graph, this.saves, onCopyRemoved)
    if (this.doc.isDestroyed || this.phase.get() === 'too-new') return
    if (rootsOf(this.doc).meta.size > 0) this.#show()
    this.#provider.connect()
  }

  #offerAgain(): void {
    clearTimeout(this.#nextOffer)
    this.#nextOffer = undefined
    this.#provider.connect()
  }

  #show(): void {
    if (this.phase.get() === 'loading') this.phase.set('ready')
  }

  #readVisitors(): Visitor[] {
    return [...this.awareness.getStates()].flatMap(([client, state]) =>
      client !== this.doc.clientID && state.user ? [{ ...(state as Presence), client }] : [],
    )
  }
}
