import { discardTyping, restoreFile } from '@wireroom/protocol'
import type { ReactNode } from 'react'
import { useWorkspace } from '../../data/workspace/workspace.ts'
import { Button, copyText, Notice, toastRefusal } from '../../ui/controls/index.ts'
import styles from './file.module.css'
import type { ShownFile } from './use-shown-file.ts'

/** What stands between the editor's text and the Node's file. Below the text, so that no line moves as it is typed. */
export function FileNotices({ file }: { file: ShownFile }): ReactNode {
  const { canEdit, live } = useWorkspace()
  const { next, worktree, follow, view } = file
  const { state, room, seat } = view
  const failure = (state && 'message' in state ? state.message : undefined) ?? view.refused ?? view.unsaved
  const actions = (
    <div className={styles.actions}>
      {state?.type === 'missing' && seat !== undefined ? (
        <Button size="sm" onClick={() => live.call(restoreFile, { seat }).then(toastRefusal)}>
          Save it here
        </Button>
      ) : (
        <Button size="sm" onClick={() => copyText(room?.text.toString() ?? '')}>
          Copy my text
        </Button>
      )}
      {!view.saved && view.unsaved && seat !== undefined && (
        <Button size="sm" onClick={() => live.call(discardTyping, { seat }).then(toastRefusal)}>
          Discard
        </Button>
      )}
    </div>
  )
  return (
    <>
      {failure && (
        <Notice tone="failed" className={styles.notice} action={canEdit && actions}>
          {failure} {canEdit && 'Your typing is kept until it can be saved.'}
        </Notice>
      )}
      {next && (
        <Notice
          className={styles.notice}
          action={
            <Button size="sm" onClick={follow}>
              Show it
            </Button>
          }
        >
          Others now see {next.path}
          {next.worktree !== worktree && ' in another checkout'}. You are still editing this file.
        </Notice>
      )}
    </>
  )
}
