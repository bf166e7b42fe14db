import type { NodeId } from '../id.ts'
import type { Graph } from '../model/graph.ts'
import { applyChanges, type Change } from './changes.ts'
import { joinSteps, Reverser, type Step } from './reverser.ts'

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
  readonly #reverser: Reverser
  #gesture: unknown
  #travelling = false

  constructor(private readonly graph: Graph) {
    this.#reverser = new Reverser(graph)
  }

  /** True while the graph's listeners hear of an undo or a redo. */
  get isTravelling(): boolean {
    return this.#travelling
  }

  /** Applies changes as one step. Consecutive calls with the same `gesture`, such as a drag, share a step. */
  apply(changes: readonly Change[], gesture?: unknown): void {
    if (changes.length > 0) this.#push(this.#write(changes), gesture)
  }

  /**
   * For planned changes that the runner is about to write for this person. Once they have arrived, call the
   * answer with the new Nodes, whose ids only the runner knew. The step takes back those, and the fields.
   */
  expect(changes: readonly Change[], gesture?: unknown): (created: readonly NodeId[]) => void {
    const reversalsOf = (some: readonly Change[]) => this.#reverser.record(some, () => {})
    const step = reversalsOf(changes.filter(({ type }) => type === 'field'))
    return (created) => {
      joinSteps(step, reversalsOf(created.map((node) => ({ type: 'create', node, fields: {} }))))
      if (step.size > 0) this.#push(step, gesture)
    }
  }

  #push(step: Step, gesture: unknown): void {
    const open = gesture !== undefined && gesture === this.#gesture ? this.#undo.at(-1) : undefined
    if (open) joinSteps(open, step)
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
    const reversals = [...step.values()].filter((reversal) => this.#reverser.stillOurs(reversal))
    const changes = this.#reverser.changesFor(reversals)
    this.#travelling = true
    if (changes.length > 0) to.push(this.#write(changes))
    this.#travelling = false
    const whole = reversals.length === step.size && reversals.every((each) => this.#reverser.tookEffect(each))
    return whole ? 'done' : 'overtaken'
  }

  #write(changes: readonly Change[]): Step {
    return this.#reverser.record(changes, () => applyChanges(this.graph, changes, this))
  }
}
