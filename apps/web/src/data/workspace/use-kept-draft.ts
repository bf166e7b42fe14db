import { useSyncExternalStore } from 'react'
import { draftKeys, readDraft, watchDrafts, writeDraft } from '../../ui/state/drafts.ts'
import { useWorkspace } from './workspace.ts'

export interface KeptDraft {
  /** Undefined until the person types, which is not the same as having emptied the field. */
  text: string | undefined
  keep(text: string): void
  discard(): void
  /** Discards the text of this render, once it has been sent. What was typed while it was on its way stays. */
  sent(): void
}

export const draftKey = (person: string, workspace: string, name: string): string =>
  `${person}/${workspace}/${name}`

/** A field's text, which outlasts its component and the page. Fields that use one `name` share their text. */
export function useKeptDraft(name: string, workspace?: string): KeptDraft {
  const { me, id } = useWorkspace()
  const key = draftKey(me.id, workspace ?? id, name)
  const text = useSyncExternalStore(watchDrafts, () => readDraft(key))
  const discard = () => writeDraft(key, undefined)
  return {
    text,
    keep: (typed) => writeDraft(key, typed),
    discard,
    sent() {
      if (readDraft(key) === text) discard()
    },
  }
}

/** The names of this person's drafts in the open Workspace. */
export function useDraftNames(startingWith: string): string[] {
  const { me, id } = useWorkspace()
  const scope = draftKey(me.id, id, '')
  const keys = useSyncExternalStore(watchDrafts, () => draftKeys(scope + startingWith).join('\n'))
  return keys ? keys.split('\n').map((key) => key.slice(scope.length)) : []
}
