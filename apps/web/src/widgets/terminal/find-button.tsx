import type { NodeId } from '@wireroom/graph'
import { Search } from 'lucide-react'
import type { ReactNode } from 'react'
import { IconButton } from '../../ui/controls/index.ts'
import { Cell } from '../../ui/state/cell.ts'
import type { NodeProps } from '../card/kind-view.ts'
import styles from './find-button.module.css'
import { onApple } from './keys.ts'
import { useSession } from './use-session.ts'

/** The Node whose scrollback is being searched. */
export const searchedNode = new Cell<NodeId | undefined>(undefined)

/** For a card's header, since on the screen it would cover a program's text. */
export function FindButton({ node }: NodeProps): ReactNode {
  if (!useSession(node.id).session) return null
  return (
    <IconButton
      className={styles.find}
      size="sm"
      icon={Search}
      label="Find"
      shortcut={onApple() ? 'Ctrl+F' : 'Ctrl+Shift+F'}
      onClick={() => searchedNode.set(node.id)}
    />
  )
}
