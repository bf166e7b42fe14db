// Typing that can no longer reach its file. It stays in the browser until its author has said what to do with it.
import { copyText, toast } from '../../controls/index.ts'
import { type FileDraft, replaceDraft } from './file-drafts.ts'
import { fileNameOf } from './paths.ts'
import { RoomCopy } from './room-copy.ts'

/** Answers with a way to take the offer back. */
export function offerStrandedText(
  path: string,
  text: () => string,
  why: string,
  discard: () => void,
): () => void {
  const id = toast.error(`Your typing in ${fileNameOf(path)} was not saved, because ${why}.`, {
    duration: Number.POSITIVE_INFINITY,
    action: {
      label: 'Copy text',
      onClick(event) {
        // The toast stays, since a clipboard is soon overwritten.
        event.preventDefault()
        if (copyText(text())) toast.success('Copied')
      },
    },
    cancel: { label: 'Discard', onClick: discard },
  })
  return () => void toast.dismiss(id)
}

/** For someone who was made a viewer. Were they made an editor again, the file would have moved on. */
export async function offerRefusedDraft(draft: FileDraft): Promise<void> {
  const key = await replaceDraft(draft.key, { ...draft, isRefused: true }).catch(() => draft.key)
  const text = () => RoomCopy.textOf(draft.copy)
  offerStrandedText(draft.address.path, text, 'you were made a viewer', () => void replaceDraft(key))
}
