// Edits that can no longer be saved. They stay in this browser until the person has looked at them.
import { useMemo, useSyncExternalStore } from 'react'
import { draftKeys, readDraft, watchDrafts, writeDraft } from '../../ui/state/drafts.ts'
import type { UnsentEdit } from './unsent-edits.ts'

export interface LostEdit extends UnsentEdit {
  why: 'viewer' | 'no-access' | 'deleted' | 'replaced'
}

const prefix = 'lost/'
const keysOf = (workspace?: string) => draftKeys(workspace ? `${prefix}${workspace}/` : prefix)

/** Each edit is one line of JSON, so that the same edit, reported by two tabs, is listed once. */
export function keepLostEdits(workspace: string, edits: LostEdit[]): void {
  const key = `${prefix}${workspace}/`
  const lines = new Set([...linesOf(readDraft(key)), ...edits.map((edit) => JSON.stringify(edit))])
  if (lines.size > 0) writeDraft(key, [...lines].join('\n'))
}

/** Those of every Workspace. */
export function allLostEdits(): LostEdit[] {
  return parse(read())
}

/** Those of one Workspace, or of all. The second value forgets them. */
export function useLostEdits(workspace?: string): [LostEdit[], () => void] {
  const stored = useSyncExternalStore(
    watchDrafts,
    () => read(workspace),
    () => '',
  )
  const edits = useMemo(() => parse(stored), [stored])
  function forget() {
    for (const key of keysOf(workspace)) writeDraft(key, undefined)
  }
  return [edits, forget]
}

const read = (workspace?: string): string => keysOf(workspace).map(readDraft).join('\n')
const parse = (stored: string): LostEdit[] => linesOf(stored).map((line) => JSON.parse(line))
const linesOf = (text: string | undefined): string[] => (text ? text.split('\n') : [])
