import { isRefusal, type Refusal, refuse } from '@wireroom/rules'
import type { FileEffect } from '../../batches/batches.ts'
import type { FileWrite } from '../../batches/journal.ts'
import { isProblem, isWritable, readTextBytes, refuseFor } from '../../files/disk.ts'
import type { Files } from '../../files/files.ts'
import { asEdited, decodeText, encodeText } from '../../files/text-file.ts'
import { changeSpec, readSpec } from './front-matter.ts'
import type { Identities } from './identities.ts'
import { headingOf, retitle } from './title.ts'

/** The new content of each file that a batch creates, adopts or retitles. Nothing is written here. */
export function filesFor(effects: FileEffect[], files: Files, identities: Identities): FileWrite[] | Refusal {
  const drafts = new Map<string, { before?: Buffer; text: string }>()

  for (const effect of effects) {
    const path = files.real(effect.path)
    let draft = drafts.get(path)
    if (effect.type === 'new_spec')
      draft = { text: asEdited(effect.body ?? `# ${headingOf(effect.title)}\n`) }
    else if (!draft) {
      const before = readTextBytes(path)
      // A Specification whose file is away can still be given another label.
      if (isProblem(before) && effect.type === 'retitle_spec') continue
      if (isProblem(before)) return refuseFor(before)
      draft = { before, text: decodeText(before).text }
    }

    const text =
      effect.type === 'retitle_spec'
        ? retitle(draft.text, effect.title)
        : identify(draft.text, effect, identities)
    if (isRefusal(text)) return refuse(text.code, `${effect.path}: ${text.message}`)
    if (draft.before && text !== draft.text && !isWritable(path)) {
      return refuse('forbidden', `"${effect.path}" is read-only on disk.`)
    }
    drafts.set(path, { ...draft, text })
  }

  return [...drafts].flatMap(([path, { before, text }]): FileWrite[] => {
    if (!before) return [{ path, content: text }]
    const after = encodeText(decodeText(before), text)
    if (after.equals(before)) return []
    files.emit('writing', { path, before, after })
    return [{ path, content: after }]
  })
}

/** A file keeps the identity that it has, unless it is a copy of another Specification. */
function identify(text: string, { type, node, path }: FileEffect, identities: Identities): string | Refusal {
  const spec = readSpec(text)
  if (isRefusal(spec)) return spec
  if (spec.id && type === 'adopt_spec' && !identities.isElsewhere(spec.id, path)) return text
  return changeSpec(text, { id: node, newId: true })
}
