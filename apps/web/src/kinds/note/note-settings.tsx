import { noteColors } from '@wireroom/graph'
import type { ReactNode } from 'react'
import { useWorkspace } from '../../data/workspace/workspace.ts'
import type { NodeProps } from '../../widgets/card/kind-view.ts'
import styles from './note.module.css'

export default function NoteSettings({ node }: NodeProps<'note'>): ReactNode {
  const { edit, canEdit } = useWorkspace()
  return (
    <fieldset className={styles.colors} disabled={!canEdit}>
      <legend>Colour</legend>
      {noteColors.map((color) => (
        <input
          key={color}
          type="radio"
          name={`color-${node.id}`}
          aria-label={color}
          data-color={color}
          className={styles.swatch}
          checked={node.config.color === color}
          onChange={() => edit([{ op: 'configure', node: node.id, config: { color } }])}
        />
      ))}
    </fieldset>
  )
}
