import type { NodeId } from '@wireroom/graph'
import type { ReactNode } from 'react'
import { useFrame } from '../../data/frame/frame-context.ts'
import { useNode } from '../../data/workspace/workspace.ts'
import { KindIcon } from '../../kinds/kind-icon.tsx'
import styles from './node-link.module.css'

/** A Node's label, which jumps to it. Nothing, once the Node is deleted. */
export function NodeLink({ id }: { id: NodeId }): ReactNode {
  const node = useNode(id)
  const { showNode } = useFrame()
  if (!node) return null
  return (
    <button type="button" className={styles.link} onClick={() => showNode(id)}>
      <KindIcon kind={node.kind} size={12} />
      <span>{node.label}</span>
    </button>
  )
}
