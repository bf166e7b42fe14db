import type { NodeId } from '@wireroom/graph'
import {
  type Confinement,
  chooseUnconfined,
  type Loan,
  type SandboxStatus,
  takeBack,
  watchConfinement,
} from '@wireroom/protocol'
import { hasMachineAccess } from '@wireroom/rules'
import { X } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useStream } from '../../data/workspace/hooks.ts'
import { useGraph, useWorkspace } from '../../data/workspace/workspace.ts'
import { IconButton, Switch, toastRefusal } from '../../ui/controls/index.ts'
import { LendForm } from './lend-form.tsx'
import { describeLoan } from './loan-kinds.ts'
import styles from './sandbox.module.css'

/** What a running sandbox serves and has been lent, and the way to lend it more. */
export default function SandboxPanel({ node, sandbox }: { node: NodeId; sandbox: SandboxStatus }): ReactNode {
  const { me, live } = useWorkspace()
  const [confinement, setConfinement] = useState<Confinement>()
  useStream(watchConfinement, {}, setConfinement)
  const choice = confinement && confinement.unconfined !== 'unavailable' && (
    <Switch
      label="Run unconfined on this machine"
      hint={
        me.role === 'owner'
          ? 'It applies to each session from its next start.'
          : 'Only an owner can change this.'
      }
      checked={confinement.unconfined === 'chosen'}
      disabled={me.role !== 'owner'}
      onChange={(on) => void live.call(chooseUnconfined, { on }).then(toastRefusal)}
    />
  )
  if (sandbox.waived) {
    return (
      <div className={styles.panel}>
        <p>It can do all that the runner's user can. {confinement?.problem}</p>
        {choice}
      </div>
    )
  }
  return (
    <div className={styles.panel}>
      <p>
        It sees its checkout and your toolchains. Your other files, variables and local ports are closed to
        it.
      </p>
      {sandbox.ports && (
        <section>
          <h3>Serving, on the runner's machine</h3>
          <ul>
            {sandbox.ports.map(({ port, url }) => (
              <li key={port}>
                <code>:{port}</code>
                <a href={url} target="_blank" rel="noreferrer">
                  {url}
                </a>
              </li>
            ))}
          </ul>
        </section>
      )}
      <Lent node={node} loans={confinement?.loans ?? []} />
      {hasMachineAccess(me) ? <LendForm node={node} /> : <p>Lending it more takes machine access.</p>}
      {choice}
    </div>
  )
}

function Lent({ node, loans }: { node: NodeId; loans: Confinement['loans'] }): ReactNode {
  const { live, edit, canEdit } = useWorkspace()
  const hosts = useGraph((graph) => graph.setting(node, 'hosts'))
  const rows: { loan: Loan; isShared?: boolean; remove(): unknown }[] = [
    ...loans
      .filter((loan) => (loan.node ?? node) === node)
      .map((loan) => ({
        loan,
        isShared: !loan.node,
        remove: () => live.call(takeBack, { loan, node: loan.node }).then(toastRefusal),
      })),
    ...hosts.map((name) => ({
      loan: { kind: 'host', name } as const,
      remove: () =>
        edit([{ op: 'configure', node, config: { hosts: hosts.filter((host) => host !== name) } }]),
    })),
  ]
  if (rows.length === 0) return null
  return (
    <section>
      <h3>Lent to it</h3>
      <ul>
        {rows.map(({ loan, isShared, remove }) => (
          <li key={`${loan.kind} ${loan.name} ${isShared}`}>
            <code title={describeLoan(loan)}>{describeLoan(loan)}</code>
            {isShared && <span>Workspace</span>}
            {canEdit && <IconButton size="sm" icon={X} label={`Take back ${loan.name}`} onClick={remove} />}
          </li>
        ))}
      </ul>
    </section>
  )
}
