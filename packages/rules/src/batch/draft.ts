import {
  accessChange,
  type Box,
  BoxIndex,
  type CanvasNode,
  type Change,
  type Connection,
  connectionOf,
  type Fields,
  firstLife,
  type Graph,
  Multimap,
  type NodeId,
  off,
  otherEnd,
  readFlag,
  readRecord,
  type SafetySetting,
  safetySettings,
  slots,
  sortedPair,
  type Wire,
} from '@wireroom/graph'

/** The graph as it would be after the steps planned so far. It copies only what they touch. */
export class Draft {
  readonly #created = new Map<NodeId, { text?: string }>()
  readonly #deleted = new Set<NodeId>()
  readonly #edits = new Map<NodeId, Fields>()
  readonly #nodes = new Map<NodeId, CanvasNode | undefined>()
  readonly #slots = new Map<string, unknown>()
  readonly #connections = new Map<string, Connection | undefined>()
  readonly #rewired = new Multimap<NodeId, string>()
  readonly #boxes = new BoxIndex()

  constructor(readonly graph: Graph) {}

  get nodeCount(): number {
    return this.graph.nodes.size + this.graph.placeholders.size + this.#created.size - this.#deleted.size
  }

  isNew(id: NodeId): boolean {
    return this.#created.has(id)
  }

  /** Whether the id names a Node or a placeholder. */
  has(id: NodeId): boolean {
    return this.node(id) !== undefined || (this.graph.placeholders.has(id) && !this.#deleted.has(id))
  }

  node(id: NodeId): CanvasNode | undefined {
    if (this.#deleted.has(id)) return undefined
    return this.#nodes.has(id) ? this.#nodes.get(id) : this.graph.node(id)
  }

  connection(a: NodeId, b: NodeId): Connection | undefined {
    if (!this.node(a) || !this.node(b)) return undefined
    const key = slots.wire(a, b)
    return this.#connections.has(key) ? this.#connections.get(key) : this.graph.connections.get(key)
  }

  connectionsOf(id: NodeId): Connection[] {
    const kept = [...this.graph.connectionsOf(id)].filter(({ key }) => !this.#connections.has(key))
    const rewired = [...this.#rewired.get(id)].flatMap((key) => this.#connections.get(key) ?? [])
    return [...kept, ...rewired].filter((connection) => this.node(otherEnd(connection, id)))
  }

  isGuarded(agent: NodeId, node: NodeId): boolean {
    return this.#flag(slots.guard(agent, node), true)
  }

  obstacle(area: Box): Box | undefined {
    const moved = (id: NodeId) => this.#boxes.has(id) || this.#deleted.has(id)
    return this.#boxes.obstacle(area) ?? this.graph.boxes.obstacle(area, moved)
  }

  create(id: NodeId, fields: Fields, text?: string): void {
    this.#created.set(id, { text })
    this.edit(id, fields)
  }

  edit(id: NodeId, fields: Fields): void {
    this.#edits.set(id, { ...this.#edits.get(id), ...fields })
    if (fields.box) this.#boxes.set(id, fields.box as Box)
    this.#reread(id)
  }

  delete(id: NodeId): void {
    this.#deleted.add(id)
    this.#boxes.set(id, undefined)
  }

  /** Stops a new Node from counting as an obstacle until it is given a box again. */
  lift(id: NodeId): void {
    this.#boxes.set(id, undefined)
  }

  setSafety(agent: NodeId, name: SafetySetting, on: boolean): void {
    this.setSlot(slots.setting(agent, name), { on })
    this.#reread(agent)
  }

  setSlot(slot: string, value: unknown): void {
    this.#slots.set(slot, value)
  }

  /** Without `carries`, cuts the wire. */
  setWire(x: NodeId, y: NodeId, carries?: Omit<Wire, 'on' | 'lives'>): void {
    const [a, b] = sortedPair(x, y)
    const key = slots.wire(a, b)
    const life = (id: NodeId) => this.graph.lives(id)[0] ?? firstLife
    const wire: Wire | undefined = carries && { ...carries, on: true, lives: [life(a), life(b)] }
    this.setSlot(key, wire ?? off)
    this.#connections.set(key, wire && connectionOf(key, a, b, [wire]))
    for (const end of [a, b]) this.#rewired.toggle(end, key, true)
  }

  /** The net effect of all steps, with one write for each field and slot. */
  changes(): Change[] {
    const changes: Change[] = []
    for (const [node, fields] of this.#edits) {
      if (this.#deleted.has(node)) continue
      const entries = Object.entries(fields)
      const created = this.#created.get(node)
      if (created) {
        const present = entries.filter(([, value]) => value !== undefined)
        changes.push({ type: 'create', node, fields: Object.fromEntries(present), ...created })
      } else {
        for (const [key, value] of entries) changes.push({ type: 'field', node, key, value })
      }
    }
    for (const [slot, value] of this.#slots) changes.push(accessChange(slot, value))
    for (const node of this.#deleted) if (!this.isNew(node)) changes.push({ type: 'delete', node })
    return changes
  }

  #flag(slot: string, narrowest: boolean): boolean {
    return readFlag(
      this.#slots.has(slot) ? [this.#slots.get(slot)] : this.graph.slots.values(slot),
      narrowest,
    )
  }

  #reread(id: NodeId): void {
    const fields = { ...this.graph.fields(id), ...this.#edits.get(id) }
    const names = fields.kind === 'agent' ? (Object.keys(safetySettings) as SafetySetting[]) : []
    const settings = names.map((name) => [name, this.#flag(slots.setting(id, name), safetySettings[name])])
    this.#nodes.set(id, readRecord(id, fields, Object.fromEntries(settings)).node)
  }
}
