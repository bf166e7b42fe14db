import type { NodeId } from '@wireroom/graph'
import { lend, restartSession } from '@wireroom/protocol'
import { isRefusal } from '@wireroom/rules'
import { type ReactNode, useState } from 'react'
import { useWorkspace } from '../../data/workspace/workspace.ts'
import { Button, Checkbox, Form, Input, Notice, Select, useAction } from '../../ui/controls/index.ts'
import { type LoanKind, loanKinds, loanOf } from './loan-kinds.ts'
import styles from './sandbox.module.css'

const options = Object.entries(loanKinds).map(([value, { label }]) => ({ value: value as LoanKind, label }))

/** A host opens at once. Anything else is fixed when a sandbox starts, so lending it restarts the session. */
export function LendForm({ node }: { node: NodeId }): ReactNode {
  const { live } = useWorkspace()
  const { busy, problem, run } = useAction()
  const [kind, setKind] = useState<LoanKind>('host')
  const [name, setName] = useState('')
  const [isShared, setShared] = useState(false)
  const { example }: { label: string; example?: string } = loanKinds[kind]

  async function lendIt() {
    const lent = await live.call(lend, { loan: loanOf(kind, name), node: isShared ? undefined : node })
    return isRefusal(lent) || kind === 'host' ? lent : live.call(restartSession, { node })
  }

  return (
    <Form aria-label="Lend more" className={styles.lend} onSubmit={() => run(lendIt, () => setName(''))}>
      <h3>Lend more</h3>
      <div>
        <Select aria-label="What to lend" value={kind} options={options} onChange={setKind} />
        {example && (
          <Input
            mono
            aria-label="Which"
            placeholder={example}
            value={name}
            onChange={({ target }) => setName(target.value)}
          />
        )}
      </div>
      {problem && <Notice tone="failed">{problem}</Notice>}
      <div>
        <Checkbox label="To the whole Workspace" checked={isShared} onChange={setShared} />
        <Button type="submit" variant="primary" busy={busy} disabled={example !== undefined && !name.trim()}>
          {kind === 'host' ? 'Allow' : 'Lend and restart'}
        </Button>
      </div>
    </Form>
  )
}
