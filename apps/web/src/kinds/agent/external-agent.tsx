import { issueMcpToken } from '@wireroom/protocol'
import { hasMachineAccess, isRefusal } from '@wireroom/rules'
import { KeyRound, Plug } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useWorkspace } from '../../data/workspace/workspace.ts'
import { Button, CopyButton, EmptyState, Tabs, toastRefusal } from '../../ui/controls/index.ts'
import type { NodeProps } from '../../widgets/card/kind-view.ts'
import styles from './agent.module.css'
import { type McpEndpoint, type SnippetName, snippets } from './snippets.ts'

const tabs = (Object.keys(snippets) as SnippetName[]).map((value) => ({ value, label: value }))

/** The body of an agent with no terminal: how to connect a client to it. */
export function ExternalAgent({ node }: NodeProps<'agent'>): ReactNode {
  const { live, me, canEdit } = useWorkspace()
  const [endpoint, setEndpoint] = useState<McpEndpoint>()
  const [name, setName] = useState<SnippetName>('mcp.json')
  async function issue(): Promise<void> {
    const answer = await live.call(issueMcpToken, { node: node.id })
    if (isRefusal(answer)) toastRefusal(answer)
    else setEndpoint(answer)
  }

  if (!endpoint) {
    const action = hasMachineAccess(me) && (
      <Button icon={KeyRound} onClick={issue}>
        Make a token
      </Button>
    )
    return (
      <EmptyState icon={Plug} title="An MCP client acts as this agent" action={action}>
        It reaches what is wired here.{' '}
        {canEdit && !action
          ? 'Its token takes machine access, which an owner can give you.'
          : 'A new token disconnects the client that has the last one.'}
      </EmptyState>
    )
  }

  const snippet = snippets[name](endpoint)
  return (
    <div className={styles.external}>
      <div className={styles.toolbar}>
        <Tabs label="Client" value={name} tabs={tabs} onChange={setName} />
        <CopyButton size="sm" text={snippet} />
      </div>
      <pre>{snippet}</pre>
      <p>Copy it now: the token is shown only once. The address works on the runner’s machine.</p>
    </div>
  )
}
