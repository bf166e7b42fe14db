import { equalityDeep } from 'lib0/function'
import { off, parseSlot, readWires, slots, type Wire } from '../access/slots.ts'
import { type NodeId, randomId } from '../id.ts'
import type { Graph } from '../model/graph.ts'
import { accessChange, applyChanges, type Change } from './changes.ts'
import { rootsOf } from './layout.ts'
import type { Fields } from './record.ts'

type ValueChange = Change & { type: 'field' | 'annotation' }

/** How to take back one change, and what must still be true for that to touch nobody else's work. */
type Reversal =
  | { type: 'value'; change: ValueChange; wrote: unknown }
  | { type: 'slot'; slot: string; wrote: string[]; before: { id: string; value: unknown }[] }
  | { type: 'creation'; node: NodeId }
  | { type: 'deletion'; node: NodeId; fields: Fields; lives: string[]; wires: string[]; wrote: string[] }

/** By what each reverses, so that a drag keeps only its first position. */
type Step = Map<string, Reversal>

/** `overtaken`: someone else has since changed part of the step, and that part was left alone. */
export type UndoOutcome = 'done' | 'overtaken' | 'empty'

const stepsKept = 200

/**
 * One person's undo and redo. It takes back only what is still as that person left it, and always by new
 * writes, so it neither overwrites a colleague's edit nor returns access that a colleague took away.
 */
export class History {
  readonly #undo: Step[] = []
  readonly #redo: Step[] = []
  /** From an entry or incarnation to the one that our own undo wrote in its place. */
  readonly #successors = new Map<string, string>()
  #gesture: unknown

  constructor(private readonly graph: Graph) {}

  get canUndo(): boolean {
    return this.#undo.length > 0
  }

  get canRedo(): boolean {
    return this.#redo.length > 0
  }

  /** Applies changes as one step. Consecutive calls with the same `gesture`, such as a drag, share a step. */
  apply(changes: readonly Change[], gesture?: unknown): void {
    if (changes.length === 0) return
    const step = this.#write(changes)
    const open = gesture !== undefined && gesture === this.#gesture ? this.#undo.at(-1) : undefined
    if (open) for (const [key, reversal] of step) open.set(key, extend(open.get(key), reversal))
    else if (this.#undo.push(step) > stepsKept) this.#undo.shift()
    this.#gesture = gesture
    this.#redo.length = 0
  }

  undo(): UndoOutcome {
    return this.#travel(this.#undo, this.#redo)
  }

  redo(): UndoOutcome {
    return this.#travel(this.#redo, this.#undo)
  }

  #travel(from: Step[], to: Step[]): UndoOutcome {
    const step = from.pop()
    if (!step) return 'empty'
    this.#gesture = undefined
    const reversals = [...step.values()].filter((reversal) => this.#stillOurs(reversal))
    const changes = this.#reverse(reversals)
    if (changes.length > 0) to.push(this.#write(changes))
    return reversals.length === step.size ? 'done' : 'overtaken'
  }

  #write(changes: readonly Change[]): Step {
    const step: Step = new Map()
    const restored = new Set(changes.flatMap((change) => (change.type === 'create' ? [change.node] : [])))
    for (const change of changes) {
      // A restored Node's incarnation and wires go when it is deleted again, which records them afresh.
      if (change.type === 'access' && this.#isRebirth(change.slot, restored)) continue
      const reversal = this.#reversalOf(change)
      step.set(keyOf(change), extend(step.get(keyOf(change)), reversal))
    }
    applyChanges(this.graph, changes, this)
    for (const reversal of step.values()) {
      if (reversal.type === 'deletion') reversal.wrote = this.graph.slots.ids(slots.life(reversal.node))
    }
    return step
  }

  #isRebirth(slot: string, created: Set<NodeId>): boolean {
    const { type, first, second } = parseSlot(slot)
    return (type === 'life' || type === 'wire') && (created.has(first) || created.has(second))
  }

  #reversalOf(change: Change): Reversal {
    const { graph } = this
    switch (change.type) {
      case 'create':
        return { type: 'creation', node: change.node }
      case 'delete': {
        const { node } = change
        const lives = graph.lives(node)
        const wires = [...graph.uncutWiresOf(node)].filter((slot) =>
          readWires(graph.slots.values(slot)).some((wire) => lives.includes(lifeAt(slot, wire, node))),
        )
        return { type: 'deletion', node, fields: graph.fields(node) ?? {}, lives, wires, wrote: [] }
      }
      case 'access': {
        const { slot } = change
        const values = graph.slots.values(slot)
        // A wire that a deletion beat must not come alive by being replaced and then put back.
        const dead = parseSlot(slot).type === 'wire' && !graph.connections.has(slot)
        const before = graph.slots.ids(slot).map((id, index) => ({ id, value: dead ? off : values[index] }))
        return { type: 'slot', slot, wrote: Object.keys(change.entries), before }
      }
      default:
        return { type: 'value', change: { ...change, value: this.#current(change) }, wrote: change.value }
    }
  }

  #stillOurs(reversal: Reversal): boolean {
    switch (reversal.type) {
      case 'value':
        return equalityDeep(this.#current(reversal.change), reversal.wrote)
      case 'slot':
        return this.#holdsOnly(reversal.slot, reversal.wrote)
      case 'creation':
        return this.graph.node(reversal.node) !== undefined
      case 'deletion':
        return this.#holdsOnly(slots.life(reversal.node), reversal.wrote)
    }
  }

  #reverse(reversals: Reversal[]): Change[] {
    const changes: Change[] = []
    const rewritten = new Map<string, { id: string; value: unknown }[]>()
    for (const reversal of reversals) {
      if (reversal.type === 'value') changes.push(reversal.change)
      if (reversal.type === 'creation') changes.push({ type: 'delete', node: reversal.node })
      if (reversal.type === 'slot') rewritten.set(reversal.slot, reversal.before)
      if (reversal.type !== 'deletion') continue

      const { node, fields } = reversal
      const life = randomId()
      for (const old of reversal.lives) this.#successors.set(`${node}@${old}`, `${node}@${life}`)
      // First, so that the step's other changes find the Node.
      changes.unshift({ type: 'create', node, fields })
      changes.push({ type: 'access', slot: slots.life(node), entries: { [life]: { on: true } } })
      // The wires return as they are now, which keeps any cut or narrowing made since.
      for (const slot of reversal.wires) {
        const values = this.graph.slots.values(slot)
        if (rewritten.has(slot) || readWires(values).length === 0) continue
        rewritten.set(
          slot,
          this.graph.slots.ids(slot).map((id, index) => ({ id, value: values[index] })),
        )
      }
    }

    for (const [slot, entries] of rewritten) {
      const values = entries.map(({ value }) => this.#withCurrentLives(slot, value))
      const change = accessChange(slot, ...(values.length > 0 ? values : [off]))
      Object.keys(change.entries).forEach((id, index) => {
        const replaced = entries[index]
        if (replaced) this.#successors.set(replaced.id, id)
      })
      changes.push(change)
    }
    return changes
  }

  #withCurrentLives(slot: string, value: unknown): unknown {
    const [wire] = readWires([value])
    if (!wire) return value
    const { first, second } = parseSlot(slot)
    const renew = (node: NodeId, life: string) => this.#latest(`${node}@${life}`).slice(node.length + 1)
    return { ...wire, lives: [renew(first, wire.lives[0]), renew(second, wire.lives[1])] }
  }

  #holdsOnly(slot: string, ids: string[]): boolean {
    return equalityDeep(this.graph.slots.ids(slot), ids.map((id) => this.#latest(id)).sort())
  }

  #latest(id: string): string {
    const successor = this.#successors.get(id)
    return successor === undefined ? id : this.#latest(successor)
  }

  #current(change: ValueChange): unknown {
    return change.type === 'field'
      ? this.graph.fields(change.node)?.[change.key]
      : rootsOf(this.graph.doc).annotations.get(change.id)
  }
}

function keyOf(change: Change): string {
  switch (change.type) {
    case 'field':
      return `field:${change.node}:${change.key}`
    case 'access':
      return change.slot
    case 'annotation':
      return `annotation:${change.id}`
    default:
      return `${change.type}:${change.node}`
  }
}

/** Two writes to one place in one step go back to before the first, if the place still holds the second. */
function extend(first: Reversal | undefined, second: Reversal): Reversal {
  if (first?.type === 'value' && second.type === 'value') {
    return equalityDeep(first.wrote, second.change.value) ? { ...first, wrote: second.wrote } : second
  }
  if (first?.type === 'slot' && second.type === 'slot') {
    const seen = second.before.map(({ id }) => id)
    return equalityDeep([...first.wrote].sort(), seen) ? { ...first, wrote: second.wrote } : second
  }
  return second
}

function lifeAt(slot: string, wire: Wire, node: NodeId): string {
  return wire.lives[parseSlot(slot).first === node ? 0 : 1]
}
