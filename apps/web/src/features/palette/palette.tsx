import { Command } from 'cmdk'
import { Search } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useWorkspace } from '../../data/workspace/workspace.ts'
import { Dialog } from '../../ui/controls/index.ts'
import { useGroups } from './entries.tsx'
import styles from './palette.module.css'
import { search } from './search.ts'

/** Ctrl+K: adds or finds anything. */
export function Palette({ onClose }: { onClose(): void }): ReactNode {
  const { canEdit } = useWorkspace()
  const [query, setQuery] = useState('')
  const groups = search(useGroups(), query)
  const title = canEdit ? 'Add or find anything' : 'Find anything'
  return (
    <Dialog bare title={title} width={600} onClose={onClose}>
      <Command label={title} shouldFilter={false} vimBindings={false} loop className={styles.palette}>
        <div className={styles.query}>
          <Search size={16} />
          <Command.Input placeholder={title} value={query} onValueChange={setQuery} />
        </div>
        <Command.List className={styles.list}>
          <Command.Empty>
            Nothing matches. Try a Node's label, words in a note, or a kind such as Terminal.
          </Command.Empty>
          {groups.map(({ heading, entries }) => (
            <Command.Group key={heading} heading={heading}>
              {entries.map(({ id, icon, title, detail, run }) => (
                <Command.Item
                  key={id}
                  value={`${heading}/${id}`}
                  onSelect={() => {
                    onClose()
                    run()
                  }}
                >
                  {icon}
                  <span className={styles.title}>{title}</span>
                  <span className={styles.detail}>{detail}</span>
                </Command.Item>
              ))}
            </Command.Group>
          ))}
        </Command.List>
      </Command>
    </Dialog>
  )
}
