import type { CanvasNode } from '@wireroom/graph'
import {
  asksByDefault,
  exposureOf,
  grantOf,
  hasMachineAccess,
  wayOutThrough,
  wayOutWording,
} from '@wireroom/rules'
import type { ReactNode } from 'react'
import { useGraph, useWorkspace } from '../../../data/workspace/workspace.ts'
import { Switch } from '../../../ui/controls/index.ts'

/** Ask first on the wire between an agent and a Terminal. */
export function AskFirstSwitch({ agent, terminal }: { agent: CanvasNode; terminal: CanvasNode }): ReactNode {
  const { edit, me, canEdit } = useWorkspace()
  const { asks, wayOut, isExposed } = useGraph((graph) => {
    const { askFirst } = grantOf(graph.connection(agent.id, terminal.id), agent.id, terminal.kind)
    return {
      asks: askFirst.length > 0 || asksByDefault(graph, agent.id, terminal),
      wayOut: wayOutThrough(graph, agent.id, terminal),
      isExposed: exposureOf(graph, terminal) !== undefined,
    }
  })
  const isLocked = canEdit && asks && (wayOut !== undefined || isExposed) && !hasMachineAccess(me)
  const hint = [
    `A person approves each command from ${agent.label}.`,
    wayOut && `On by default, since ${terminal.label} ${wayOutWording[wayOut]}.`,
    isLocked && 'Turning it off takes machine access.',
  ]
  return (
    <Switch
      label="Ask first"
      hint={hint.filter(Boolean).join(' ')}
      checked={asks}
      disabled={isLocked}
      onChange={(askFirst) =>
        edit([{ op: 'grant', agent: agent.id, node: terminal.id, connectors: [], askFirst }])
      }
    />
  )
}
