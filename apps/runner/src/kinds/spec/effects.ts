import { type Graph, worktreeOf } from '@wireroom/graph'
import { isRefusal, type Refusal, refuse } from '@wireroom/rules'
import { isProblem, isWritable, readTextBytes, refuseFor } from '../../platform/system/disk.ts'
import type { FileEffect } from '../../services/batches/batches.ts'
import type { FileWrite } from '../../services/batches/journal.ts'
import type { Files } from '../../services/files/files.ts'
import type { Place } from '../../services/files/place.ts'
import { decodeText, encodeText } from '../../services/files/text-file.ts'
import type { Identities } from './identities.ts'
import type { PendingFiles } from './pending-files.ts'
import type { Renames } from './renames.ts'
import { firstText } from './title.ts'

interface Surroundings {
  graph: Graph
  files: Files
  identities: Identities
  pending: PendingFiles
  renames: Renames
}

/**
 * The new content of each file that a batch creates, adopts or retitles. No file is written here. One in a
 * worktree that is not checked out yet is left to `pending`.
 */
export function filesFor(
  effects: FileEffect[],
  { graph, files, identities, pending, renames }: Surroundings,
): FileWrite[] | Refusal {
  const drafts = new Map<string, { before?: Buffer; text: string }>()
  const labels = new Map<string, string>()
  const places = new Map<string, Place>()

  for (const effect of effects) {
    const worktree =
      effect.type === 'retitle_spec'
        ? (places.get(effect.node)?.worktree ?? worktreeOf(graph.node(effect.node)))
        : effect.worktree
    const place = { path: effect.path, worktree }
    places.set(effect.node, place)
    if (!files.checkouts.isReady(worktree)) {
      const refusal = effect.type === 'retitle_spec' ? undefined : pending.add(effect)
      if (refusal) return refuse(refusal.code, `${effect.path}: ${refusal.message}`)
      continue
    }

    const path = files.real(place)
    let draft = drafts.get(path)
    if (effect.type === 'new_spec') draft = { text: firstText(effect.title, effect.body) }
    else if (!draft) {
      const before = readTextBytes(path)
      // A Specification whose file is away can still be given another label.
      if (isProblem(before) && effect.type === 'retitle_spec') continue
      if (isProblem(before)) return refuseFor(before)
      draft = { before, text: decodeText(before).text }
    }

    const text =
      effect.type === 'retitle_spec'
        ? renames.apply(draft.text, effect, labels.get(effect.node) ?? graph.node(effect.node)?.label)
        : identities.give(draft.text, effect.node, effect.type === 'adopt_spec' ? place : undefined)
    if (isRefusal(text)) return refuse(text.code, `${effect.path}: ${text.message}`)
    if (draft.before && text !== draft.text && !isWritable(path)) {
      return refuse('forbidden', `"${effect.path}" is read-only on disk.`)
    }
    drafts.set(path, { ...draft, text })
    if (effect.type === 'retitle_spec') labels.set(effect.node, effect.title)
  }

  return [...drafts].flatMap(([path, { before, text }]): FileWrite[] => {
    const after = before ? encodeText(decodeText(before), text) : Buffer.from(text)
    if (before?.equals(after)) return []
    files.emit('writing', { path, before, after })
    return [{ path, content: after, inPlace: before !== undefined }]
  })
}
