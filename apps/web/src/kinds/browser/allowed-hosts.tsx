import type { NodeId } from '@wireroom/graph'
import { forgetAllowance, listAllowances } from '@wireroom/protocol'
import { isRefusal } from '@wireroom/rules'
import { X } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useAnswer } from '../../data/workspace/use-answer.ts'
import { useWorkspace } from '../../data/workspace/workspace.ts'
import { Badge, IconButton, toastRefusal } from '../../ui/controls/index.ts'
import styles from './browser.module.css'

/** Shows nothing until a private host is allowed. A new `version` reads the list again. */
export function AllowedHosts({ node, version }: { node: NodeId; version?: string }): ReactNode {
  const { live } = useWorkspace()
  const [removals, setRemovals] = useState(0)
  const answer = useAnswer(listAllowances, { node }, `${removals} ${version}`)
  if (!answer || isRefusal(answer) || answer.allowed.length === 0) return null

  async function forget(host: string) {
    toastRefusal(await live.call(forgetAllowance, { node, host }))
    setRemovals((count) => count + 1)
  }

  return (
    <section className={styles.allowed}>
      <h3>Allowed private hosts</h3>
      <ul>
        {answer.allowed.map(({ host, scope }) => (
          <li key={host}>
            <code>{host}</code>
            {scope === 'workspace' && <Badge>Every Browser</Badge>}
            <IconButton size="sm" icon={X} label={`Take back ${host}`} onClick={() => forget(host)} />
          </li>
        ))}
      </ul>
    </section>
  )
}
