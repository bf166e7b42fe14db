import type { Me } from '@wireroom/protocol'
import { isRefusal } from '@wireroom/rules'
import { type ReactNode, useEffect, useState } from 'react'
import type { Membership } from '../../data/api/account.ts'
import { request, workspaceApi } from '../../data/api/request.ts'
import { useOpenWorkspace } from '../../data/workspace/use-open-workspace.ts'
import { useWorkspace, WorkspaceContext } from '../../data/workspace/workspace.ts'
import { useCell, useSelection } from '../../ui/state/use-cell.ts'
import { Loading, ReloadButton, Screen } from '../../widgets/screen/screen.tsx'
import { downloadCanvas } from '../transfer/files.ts'
import { RestoredScreen } from '../transfer/restored.tsx'
import { Frame } from './frame.tsx'

export function OpenWorkspace({ me, membership }: { me: Me; membership: Membership }): ReactNode {
  const workspace = useOpenWorkspace(me.person, membership)
  if (!workspace) return <Loading>Opening the Canvas</Loading>
  return (
    <WorkspaceContext value={workspace}>
      <ByPhase />
    </WorkspaceContext>
  )
}

function ByPhase(): ReactNode {
  const workspace = useWorkspace()
  const offline = useSelection(workspace.replica.saves.state, (state) => state === 'offline')
  switch (useCell(workspace.replica.phase)) {
    case 'ready':
      return <Frame />
    case 'loading':
      return offline ? <Unreachable /> : <Loading>Opening the Canvas</Loading>
    case 'too-new':
      return (
        <Screen title="This Canvas needs a newer Wireroom">
          <p>Nothing in it was changed. Reload, and if this stays, update Wireroom.</p>
          <ReloadButton />
        </Screen>
      )
    case 'restored':
      return (
        <RestoredScreen onDownload={() => downloadCanvas(workspace.name, workspace.graph)}>
          <ReloadButton />
        </RestoredScreen>
      )
  }
}

/** A browser cannot see why its socket was refused, but the same Canvas over HTTP says why. */
function Unreachable(): ReactNode {
  const { id } = useWorkspace()
  const [answer, setAnswer] = useState<unknown>()
  useEffect(() => void request('GET', `${workspaceApi(id)}/canvas`).then(setAnswer), [id])
  return (
    <Screen title="The Canvas cannot be opened">
      <p>
        {isRefusal(answer)
          ? answer.message
          : 'If Wireroom is behind a proxy, check that the proxy passes WebSockets on.'}{' '}
        This page keeps trying.
      </p>
    </Screen>
  )
}
