import { ChangeSet, type ChangeSpec, Text as Lines } from '@codemirror/state'
import {
  type Direction,
  type History,
  type NodeId,
  type OwnStep,
  rootsOf,
  type StepOutcome,
  textOf,
} from '@wireroom/graph'
import { simpleDiffString } from 'lib0/diff'
import { type Doc, type Text, type Transaction, type YEvent, YTextEvent } from 'yjs'

/** Typing with no longer pause than this is undone as one, inside the note. */
const burstMs = 500
const burstsKept = 200

interface Burst {
  /** Takes it back, from the text as it is once every burst above it has been taken back. */
  reversal: ChangeSet
  /** The Canvas's step that it is part of. */
  step: OwnStep | undefined
}

/**
 * One person's typing in one note. Inside the note it is undone burst by burst, and on the Canvas visit by visit.
 * It goes by positions, and not by Yjs's ids, since a note that is deleted and brought back has a new `Y.Text`.
 */
export class TypingHistory {
  readonly #bursts: Record<Direction, Burst[]> = { undo: [], redo: [] }
  /** The text as last seen, which outlasts the note's deletion. */
  #text: string
  #visit: OwnStep | undefined
  #typedAt = Number.NEGATIVE_INFINITY

  constructor(
    private readonly doc: Doc,
    private readonly note: NodeId,
    private readonly history: History,
  ) {
    this.#text = textOf(doc, note)?.toString() ?? ''
    rootsOf(doc).texts.observeDeep((events, transaction) => this.#follow(events, transaction))
  }

  /** What is typed from now on is a new step on the Canvas. */
  beginVisit(): void {
    this.#visit = undefined
  }

  /** Undoes or redoes one burst. Answers with where the caret belongs, unless there was nothing to do. */
  travel(direction: Direction): number | undefined {
    if (this.#bursts[direction].length === 0) return undefined
    const applied = this.#reverse(direction, direction === 'redo' ? this.#openStep() : undefined)
    // Other people have deleted all that this burst wrote.
    if (!applied) return this.travel(direction)
    let caret = 0
    applied.iterChangedRanges((_fromBefore, _toBefore, _from, to) => {
      caret = to
    })
    return caret
  }

  #follow(events: YEvent<Text>[], { local, origin }: Transaction): void {
    const text = textOf(this.doc, this.note)
    const own = events.find(({ target }) => target === text)
    const isReplaced = events.some(({ path, keys }) => path.length === 0 && keys.has(this.note))
    if (!text || !(own || isReplaced)) return
    const before = this.#text
    this.#text = text.toString()
    if (origin === this) return
    const isEdit = own instanceof YTextEvent && !isReplaced
    const change = ChangeSet.of(isEdit ? changesOf(own) : difference(before, this.#text), before.length, '\n')
    if (isEdit && local) this.#record(change.invert(linesOf(before)))
    else for (const bursts of Object.values(this.#bursts)) makeRoomFor(change, bursts)
  }

  #record(reversal: ChangeSet): void {
    const { undo, redo } = this.#bursts
    const [step, last, now] = [this.#openStep(), undo.at(-1), performance.now()]
    if (last?.step === step && now - this.#typedAt < burstMs) last.reversal = reversal.compose(last.reversal)
    else undo.push({ reversal, step })
    // A visit is undone whole, however long it was.
    while (undo.length > burstsKept && undo[0]?.step !== step) undo.shift()
    redo.length = 0
    this.#typedAt = now
  }

  #openStep(): OwnStep {
    if (!this.#visit || this.#visit !== this.history.latest) {
      const step: OwnStep = (direction) => this.#travelVisit(direction, step)
      this.#visit = step
    }
    this.history.add(this.#visit)
    return this.#visit
  }

  #travelVisit(direction: Direction, step: OwnStep): StepOutcome {
    let outcome: StepOutcome = 'empty'
    while (this.#bursts[direction].at(-1)?.step === step) {
      if (!rootsOf(this.doc).nodes.has(this.note)) return 'overtaken'
      if (this.#reverse(direction, step)) outcome = 'done'
      else if (outcome === 'empty') outcome = 'overtaken'
    }
    return outcome
  }

  /** Applies the top burst's reversal, unless nothing is left of it. The way back becomes part of `step`. */
  #reverse(direction: Direction, step: OwnStep | undefined): ChangeSet | undefined {
    const reversal = this.#bursts[direction].pop()?.reversal
    const text = textOf(this.doc, this.note)
    this.#typedAt = Number.NEGATIVE_INFINITY
    if (!reversal || reversal.empty || !text) return undefined
    this.#bursts[direction === 'undo' ? 'redo' : 'undo'].push({
      reversal: reversal.invert(linesOf(this.#text)),
      step,
    })
    this.doc.transact(() => {
      reversal.iterChanges((fromBefore, toBefore, from, _to, inserted) => {
        text.delete(from, toBefore - fromBefore)
        text.insert(from, inserted.toString())
      })
    }, this)
    return reversal
  }
}

/** Moves a stack of bursts past someone else's change, so that each takes back only what this person typed. */
function makeRoomFor(change: ChangeSet, bursts: Burst[]): void {
  let theirs = change
  for (const burst of bursts.toReversed()) {
    const ours = burst.reversal
    burst.reversal = ours.map(theirs)
    theirs = theirs.map(ours, true)
  }
}

function changesOf({ delta }: YTextEvent): ChangeSpec[] {
  const changes: ChangeSpec[] = []
  let from = 0
  for (const { retain = 0, delete: removed = 0, insert } of delta) {
    if (typeof insert === 'string') changes.push({ from, insert })
    if (removed > 0) changes.push({ from, to: from + removed })
    from += retain + removed
  }
  return changes
}

function difference(before: string, after: string): ChangeSpec {
  const { index, remove, insert } = simpleDiffString(before, after)
  return { from: index, to: index + remove, insert }
}

const linesOf = (text: string): Lines => Lines.of(text.split('\n'))
