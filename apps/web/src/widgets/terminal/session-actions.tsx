import { restartSession, startSession, stopSession } from '@wireroom/protocol'
import { CircleStop, Play, RotateCw } from 'lucide-react'
import type { ReactNode } from 'react'
import { IconButton } from '../../ui/controls/index.ts'
import type { NodeProps } from '../card/kind-view.ts'
import { useSession } from './use-session.ts'

/** Start, or restart and stop, for a card's header. */
export function SessionActions({ node }: NodeProps): ReactNode {
  const { session, canEdit, busy, control } = useSession(node.id)
  if (!session || !canEdit) return null
  const button = { size: 'sm', disabled: busy } as const
  if (session.phase !== 'running' && session.phase !== 'starting') {
    return <IconButton {...button} icon={Play} label="Start" onClick={() => control(startSession)} />
  }
  return (
    <>
      <IconButton {...button} icon={RotateCw} label="Restart" onClick={() => control(restartSession)} />
      <IconButton {...button} icon={CircleStop} label="Stop" onClick={() => control(stopSession)} />
    </>
  )
}
