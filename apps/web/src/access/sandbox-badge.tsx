import type { NodeId } from '@wireroom/graph'
import { ShieldAlert, ShieldCheck } from 'lucide-react'
import type { ReactNode } from 'react'
import { Badge } from '../controls/index.ts'
import { useStatus } from '../live/hooks.ts'

/** Marks a card whose program really runs in a sandbox, whatever its settings say by now. */
export function SandboxBadge({ node }: { node: NodeId }): ReactNode {
  const sandbox = useStatus(node)?.sandbox
  if (!sandbox?.inside) return null
  const { outdated } = sandbox
  const Icon = outdated ? ShieldAlert : ShieldCheck
  return (
    <Badge
      tone={outdated ? 'attention' : 'neutral'}
      title={outdated ? `Restart it: ${outdated}` : 'The kernel limits what it can write and see'}
    >
      <Icon size={11} />
      Sandbox
    </Badge>
  )
}
