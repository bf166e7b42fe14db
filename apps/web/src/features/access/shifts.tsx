import type { AccessShift } from '@wireroom/rules'
import type { ReactNode } from 'react'
import { useWorkspace } from '../../data/workspace/workspace.ts'
import styles from './access.module.css'
import { useShifts, type WireEdit } from './use-access.ts'
import { describeAbilities } from './wording.ts'

const shown = { lines: 4, nodes: 3 }

/** Who would gain and lose what by the edit. */
export function WirePreview({ edit }: { edit: WireEdit }): ReactNode {
  return <Shifts shifts={useShifts(edit)} />
}

export function Shifts({ shifts }: { shifts: AccessShift[] }): ReactNode {
  const { graph } = useWorkspace()
  // Gains come first, so that a surprising one is never among the lines left out.
  const lines = (['gains', 'losses'] as const).flatMap((side) =>
    shifts.flatMap(({ agent, [side]: nodes }) => (nodes.length > 0 ? { agent, side, nodes } : [])),
  )
  const name = ({ node: id, abilities }: AccessShift['gains'][number]) => {
    const node = graph.node(id)
    return node && `${node.label} (${describeAbilities(node.kind, abilities)})`
  }
  const rest = new Set(lines.slice(shown.lines).map(({ agent }) => agent)).size
  return (
    <ul className={styles.shifts} aria-label="Changes in access">
      {lines.length === 0 && <li>No agent gains or loses anything.</li>}
      {lines.slice(0, shown.lines).map(({ agent, side, nodes }) => (
        <li key={`${side} ${agent}`}>
          <strong>{graph.node(agent)?.label}</strong>{' '}
          <em data-side={side}>{side === 'gains' ? 'gains' : 'loses'}</em>{' '}
          {nodes.slice(0, shown.nodes).map(name).join(', ')}
          {nodes.length > shown.nodes && ` and ${nodes.length - shown.nodes} more`}
        </li>
      ))}
      {rest > 0 && <li>And changes for {rest === 1 ? 'one more agent' : `${rest} more agents`}.</li>}
    </ul>
  )
}
