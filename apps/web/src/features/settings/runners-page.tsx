import type { IssuedToken, NetworkState, RunnerState } from '@wireroom/protocol'
import { isRefusal } from '@wireroom/rules'
import { Server } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { request, workspaceApi } from '../../data/api/request.ts'
import { useResource } from '../../data/api/use-resource.ts'
import { useWorkspace } from '../../data/workspace/workspace.ts'
import { Badge, TimeAgo } from '../../ui/controls/index.ts'
import { NameForm, Row, Rows, Section, ShownOnce } from './parts.tsx'

export function RunnersPage(): ReactNode {
  const { id, me } = useWorkspace()
  const runners = useResource<{ runners: RunnerState[] }>(`${workspaceApi(id)}/runners`)
  const [issued, setIssued] = useState<IssuedToken & { flags: string }>()
  const isOwner = me.role === 'owner'

  async function add(name: string) {
    const answer = await runners.change<IssuedToken>('POST', '', { name })
    if (answer) setIssued({ ...answer, flags: await dialFlags(id) })
    return answer !== undefined
  }

  return (
    <Section
      title="Runners"
      about="A runner runs this Workspace's agents and Terminals in one project folder. One is connected at a time."
      of={runners}
    >
      <Rows
        none={
          isOwner
            ? 'No runner yet. Add one to get the command that starts it.'
            : 'No runner yet. An owner can add one.'
        }
      >
        {runners.value?.runners.map((runner) => (
          <Row
            key={runner.id}
            name={runner.name}
            lead={<Server size={15} />}
            tag={<State {...runner} />}
            detail={runner.lastSeenAt && <Whereabouts {...runner} lastSeenAt={runner.lastSeenAt} />}
            end={
              isOwner ? { verb: 'Remove', run: () => runners.change('DELETE', `/${runner.id}`) } : undefined
            }
          />
        ))}
      </Rows>
      {issued && runners.value?.runners.some(({ id }) => id === issued.id) && (
        <ShownOnce
          label="Runner command"
          text={`WIREROOM_RUNNER_TOKEN=${issued.token} wireroom runner . ${issued.flags}`}
        >
          Run this in the project's folder. Keep it: the token is not shown again.
        </ShownOnce>
      )}
      {isOwner && (
        <NameForm
          label="New runner"
          verb="Add runner"
          placeholder="The machine's name"
          hint="Members with machine access get a shell there. Removing a runner ends its agents and Terminals."
          onSubmit={add}
        />
      )}
    </Section>
  )
}

/** Another machine reaches a shared server at its network's address, wherever this page is. */
async function dialFlags(workspace: string): Promise<string> {
  const network = await request<NetworkState>('GET', `${workspaceApi(workspace)}/network`)
  if (isRefusal(network) || !network.shared) return `--sync '${location.origin}'`
  return `--sync '${network.url}'${network.selfSigned ? ` --fingerprint ${network.fingerprint}` : ''}`
}

function State({ connected, lastSeenAt }: RunnerState): ReactNode {
  return (
    <Badge dot tone={connected ? 'good' : 'neutral'}>
      {connected ? 'Connected' : lastSeenAt ? 'Away' : 'Never connected'}
    </Badge>
  )
}

function Whereabouts({
  connected,
  folder,
  version,
  lastSeenAt,
}: RunnerState & { lastSeenAt: string }): ReactNode {
  const facts = [folder, version && `version ${version}`, !connected && 'last seen ']
  return (
    <>
      {facts.filter(Boolean).join(' · ')}
      {!connected && <TimeAgo at={lastSeenAt} />}
    </>
  )
}
