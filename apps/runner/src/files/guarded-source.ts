import { mkdirSync, statSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { limits, type NodeId } from '@wireroom/graph'
import type { InboxAnswer, InboxQuestion } from '@wireroom/protocol'
import { clip, joined } from '@wireroom/rules'
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff'
import { digestOf } from '../store/digest.ts'
import type { Workspace } from '../workspace/workspace.ts'
import type { Baseline, Baselines } from './baselines.ts'
import { merge } from './difference.ts'
import { causeOf, isProblem, isText, readBytes, replaceFile, stampOf } from './disk.ts'
import type { Files } from './files.ts'
import type { OwnWrite } from './room.ts'
import { decodeText, encodeText } from './text-file.ts'

const longestDiff = 100_000
const mostChangedLines = 1500

/**
 * One file under a Guardrail. While it differs from its baseline, one inbox item says so. The baseline takes in
 * every write that Wireroom makes, so Restore undoes the outside changes and nothing else.
 */
export class GuardedSource {
  /** The guarded Nodes that point at it. */
  nodes: NodeId[] = []
  #ownWrite: OwnWrite | undefined
  #alert: { digest: string; aborter: AbortController } | undefined
  /** The agents that were working at any of the changes that the alert covers. */
  readonly #working = new Set<NodeId>()

  constructor(
    private readonly workspace: Workspace,
    private readonly files: Files,
    private readonly baselines: Baselines,
    private readonly path: string,
    private readonly signal: AbortSignal,
  ) {
    files.watch(path, () => this.review(), signal)
    signal.addEventListener('abort', () => this.#withdraw())
  }

  /** The write counts as Wireroom's if it is on disk by the end of this tick. A dry run's never is. */
  expect(write: OwnWrite): void {
    if (write.path !== this.files.real(this.path)) return
    if (this.#ownWrite) this.review()
    this.#ownWrite = write
    queueMicrotask(() => this.review())
  }

  review(failure?: string): void {
    if (this.signal.aborted) return
    const now = this.#look()
    const stored = this.baselines.get(this.path)
    const own = this.#ownWrite && now.bytes?.equals(this.#ownWrite.after) ? this.#ownWrite : undefined
    this.#ownWrite = undefined
    const baseline = stored && own ? withWrite(stored, own) : (stored ?? now)
    if (baseline !== stored) this.baselines.set(this.path, baseline)

    if (baseline.digest === now.digest) {
      if (baseline.real !== now.real) this.baselines.set(this.path, now)
      this.#withdraw()
      this.#working.clear()
    } else if (own && this.#alert) this.#alert.digest = now.digest
    else if (this.#alert?.digest !== now.digest) void this.#raise(baseline, now, failure)
  }

  #look(): Baseline {
    const real = this.files.real(this.path)
    const bytes = readBytes(real, limits.uploadBytes)
    if (!isProblem(bytes)) {
      const mode = statSync(real, { throwIfNoEntry: false })?.mode ?? null
      return { real, bytes, mode, digest: digestOf(bytes) }
    }
    return { real, bytes: null, mode: null, digest: bytes.type === 'too_large' ? stampOf(real) : bytes.type }
  }

  #withdraw(): void {
    this.#alert?.aborter.abort()
    this.#alert = undefined
  }

  async #raise(baseline: Baseline, now: Baseline, failure?: string): Promise<void> {
    const { graph, statuses, activity, inbox } = this.workspace
    const isNews = !this.#alert && !failure
    this.#withdraw()
    const alert = { digest: now.digest, aborter: new AbortController() }
    this.#alert = alert

    for (const { id } of graph.ofKind('agent')) {
      if (statuses.get(id).summary?.state === 'working') this.#working.add(id)
    }
    const names = [...this.#working].flatMap((id) => graph.node(id)?.label ?? [])
    const what = `${this.path} was ${now.digest === 'missing' ? 'removed' : 'changed'} outside Wireroom`
    const who = names.length > 0 ? `Working at the time: ${joined(names)}.` : 'No agent was seen working.'
    if (isNews) {
      const summary = `noticed that the guarded ${what}. ${who}`
      activity.record({ type: 'system' }, { action: 'guardrail_alert', node: this.nodes[0], summary })
    }

    const restore = { id: 'restore', label: 'Restore', style: 'primary' } as const
    const question: InboxQuestion = {
      kind: 'guardrail_alert',
      nodes: [...this.nodes, ...this.#working],
      title: `${failure ?? ''}The guarded ${what}. ${who}`,
      detail: describeChange(this.path, baseline, now),
      choices: [
        ...(this.#canRestore(baseline, now) ? [restore] : []),
        { id: 'keep', label: 'Keep the change' },
      ],
    }
    const answer = await inbox.ask(question, alert.aborter.signal)
    if (answer) this.review(this.#settle(answer, alert.digest))
  }

  /** Never through a link that leads elsewhere than it did. One that was put in the file's place is replaced. */
  #canRestore({ bytes, real }: Baseline, now: Baseline): boolean {
    const inPlace = join(this.files.real(dirname(this.path)), basename(this.path))
    return bytes !== null && (real === now.real || real === inPlace)
  }

  /** Carries out the answer, or says why it could not. */
  #settle({ choice }: InboxAnswer, shown: string): string | undefined {
    this.#alert = undefined
    const now = this.#look()
    const baseline = this.baselines.get(this.path)
    if (now.digest !== shown) return 'It changed again before the answer, so nothing was done. '
    if (choice === 'keep') this.baselines.set(this.path, now)
    else if (baseline?.bytes && this.#canRestore(baseline, now)) {
      try {
        mkdirSync(dirname(baseline.real), { recursive: true })
        replaceFile(baseline.real, baseline.bytes, stampOf(baseline.real), baseline.mode ?? undefined)
      } catch (error) {
        return `Restore failed: ${causeOf(error)}. `
      }
    }
  }
}

function withWrite(baseline: Baseline, { before, after }: OwnWrite): Baseline {
  if (!baseline.bytes || !isText(baseline.bytes)) return baseline
  const file = decodeText(baseline.bytes)
  const bytes = baseline.bytes.equals(before)
    ? after
    : encodeText(file, merge(decodeText(before).text, file.text, decodeText(after).text).text)
  return { ...baseline, bytes, digest: digestOf(bytes) }
}

function describeChange(path: string, before: Baseline, after: Baseline): InboxQuestion['detail'] {
  const [old, current] = [before, after].map(({ bytes, digest }) =>
    digest === 'missing' ? '' : bytes && isText(bytes) ? bytes.toString() : undefined,
  )
  if (old === undefined || current === undefined) {
    return { format: 'text', text: 'There is no diff, because it is not text, or is too large to compare.' }
  }
  const options = { context: 3, maxEditLength: mostChangedLines, headerOptions: FILE_HEADERS_ONLY }
  const diff = createTwoFilesPatch(`a/${path}`, `b/${path}`, old, current, undefined, undefined, options)
  return diff === undefined
    ? { format: 'text', text: `More than ${mostChangedLines.toLocaleString('en')} lines differ.` }
    : { format: 'diff', text: clip(diff, longestDiff) }
}
