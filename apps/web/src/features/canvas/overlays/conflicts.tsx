import { type Conflict, conflictsOf } from '@wireroom/rules'
import { GitMerge } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import type { Editor } from 'tldraw'
import { useWorkspace } from '../../../data/workspace/workspace.ts'
import { Button } from '../../../ui/controls/index.ts'
import { showNode } from '../camera.ts'
import styles from './overlays.module.css'

/** Where edits made at the same time disagreed about access. The narrower one holds until someone decides. */
export function Conflicts({ editor }: { editor: Editor }): ReactNode {
  const { history, canEdit } = useWorkspace()
  const conflicts = useConflicts()
  if (conflicts.length === 0) return null
  return (
    <ul aria-label="Conflicts" aria-live="polite" className={styles.conflicts}>
      {conflicts.map(({ key, message, fixes, nodes: [node = ''] }) => (
        <li key={key}>
          <GitMerge size={15} />
          <p>{message}</p>
          <div>
            <Button size="sm" variant="ghost" onClick={() => showNode(editor, node)}>
              Show
            </Button>
            {canEdit &&
              fixes.map(({ label, changes }) => (
                <Button key={label} size="sm" onClick={() => history.apply(changes)}>
                  {label}
                </Button>
              ))}
          </div>
        </li>
      ))}
    </ul>
  )
}

function useConflicts(): Conflict[] {
  const { graph } = useWorkspace()
  const [conflicts, setConflicts] = useState(() => conflictsOf(graph))
  // A move cannot change a conflict, and a rename changes only the message of one that names the Node.
  useEffect(() => {
    let known = conflictsOf(graph)
    setConflicts(known)
    return graph.subscribe(({ access, nodes }) => {
      if (!access && !known.some((conflict) => conflict.nodes.some((id) => nodes.has(id)))) return
      known = conflictsOf(graph)
      setConflicts(known)
    })
  }, [graph])
  return conflicts
}
