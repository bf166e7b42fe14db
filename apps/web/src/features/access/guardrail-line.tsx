import type { NodeId } from '@wireroom/graph'
import { guardrails, guardrailsOf } from '@wireroom/rules'
import { Lock } from 'lucide-react'
import type { ReactNode } from 'react'
import { useGraph } from '../../data/workspace/workspace.ts'
import styles from './access.module.css'

interface GuardrailLineProps {
  agent: NodeId
  /** The Node that the agent cannot change. */
  node: NodeId
  /** The Node that the Guardrail is set on, which may be another with the same file. */
  guarded: NodeId
}

/** Names the Guardrail that binds the agent, and where it comes from. */
export function GuardrailLine({ agent, node, guarded }: GuardrailLineProps): ReactNode {
  const wording = useGraph((graph) => {
    const guard = guardrailsOf(graph, agent).find((each) => each.node.id === guarded)
    if (!guard) return undefined
    const place = guarded === node ? '' : ` on ${guard.node.label}, which is the same file`
    const creator = graph.node(guard.setOn)?.label ?? 'a deleted agent'
    const origin = guard.setOn === agent ? '' : `, inherited from ${creator}`
    return `Read-only Guardrail${place}${origin}. It blocks ${guardrails[guard.guardrail].blocks}.`
  })
  if (!wording) return null
  return (
    <p className={styles.guardrail}>
      <Lock size={12} />
      {wording}
    </p>
  )
}
