import { watchWorktrees } from '@wireroom/protocol'
import { Plus } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useLiveMap } from '../../data/workspace/use-live-map.ts'
import { Button, Field, Notice, Select } from '../../ui/controls/index.ts'
import styles from './worktree.module.css'
import { WorktreesDialog } from './worktrees-dialog.tsx'

interface WorktreePickerProps {
  value: string | undefined
  /** `null` is the project folder itself, and clears the setting. */
  onChange(worktree: string | null): void
}

export function WorktreePicker({ value = '', onChange }: WorktreePickerProps): ReactNode {
  const worktrees = useLiveMap(watchWorktrees, {}).sort((a, b) => a.name.localeCompare(b.name))
  const [managing, setManaging] = useState(false)
  const names = new Set(['', ...worktrees.map(({ name }) => name), value])
  const problem = worktrees.find(({ name }) => name === value)?.problem
  return (
    <>
      <Field
        label="Worktree"
        hint={value && 'A checkout and a branch of its own, shared by the Nodes that name it.'}
      >
        <div className={styles.picker}>
          <Select
            value={value}
            options={[...names].map((name) => ({ value: name, label: name || 'None: the main checkout' }))}
            onChange={(name) => onChange(name || null)}
          />
          <Button icon={Plus} onClick={() => setManaging(true)}>
            New
          </Button>
        </div>
      </Field>
      {problem && (
        <Notice tone="failed" className={styles.problem}>
          {problem}
        </Notice>
      )}
      {managing && (
        // React would hand the dialog's submit on to the form that this picker is in.
        <div hidden onSubmit={(event) => event.stopPropagation()}>
          <WorktreesDialog worktrees={worktrees} onCreated={onChange} onClose={() => setManaging(false)} />
        </div>
      )}
    </>
  )
}
