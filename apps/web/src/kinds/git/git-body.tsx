import { type GitStatus, type RepositoryState, watchRepository } from '@wireroom/protocol'
import { counted } from '@wireroom/rules'
import { FolderGit2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useStream } from '../../data/workspace/hooks.ts'
import { Badge, EmptyState, Tabs } from '../../ui/controls/index.ts'
import type { BodyProps } from '../../widgets/card/kind-view.ts'
import panes from '../../widgets/card/panes.module.css'
import { ToolUseLine } from '../../widgets/card/tool-use-line.tsx'
import { BranchMenu } from './branch-menu.tsx'
import { Changes } from './changes.tsx'
import styles from './git.module.css'
import { History } from './history.tsx'

const standingOf = ({ name, ahead, behind, gone }: NonNullable<GitStatus['upstream']>) =>
  gone
    ? `${counted(ahead, 'commit')} on no remote, ${name} is gone`
    : `${ahead} ahead of ${name}, ${behind} behind`

export default function GitBody({ node: { id } }: BodyProps<'git'>): ReactNode {
  const [repository, setRepository] = useState<RepositoryState>()
  const down = useStream(watchRepository, { node: id }, setRepository)
  const [tab, setTab] = useState<'changes' | 'history'>('changes')

  const problem = down?.message ?? (repository?.state === 'failed' && repository.problem)
  if (problem) {
    return (
      <EmptyState icon={FolderGit2} title="No repository to show">
        {problem}
      </EmptyState>
    )
  }
  if (repository?.state !== 'ready') return <EmptyState loading title="Reading the repository" />

  const { files, limited, upstream, unfinished } = repository
  const tabs = [
    {
      value: 'changes',
      label: files.length > 0 ? `Changes · ${files.length}${limited ? '+' : ''}` : 'Changes',
    },
    { value: 'history', label: 'History' },
  ] as const
  const Tab = tab === 'changes' ? Changes : History
  return (
    <>
      <div className={panes.bar}>
        <BranchMenu node={id} repository={repository} />
        {unfinished && <Badge tone="attention">{unfinished} unfinished</Badge>}
        <span className={`${panes.fill} ${panes.faint}`}>{upstream && standingOf(upstream)}</span>
        <Tabs label="View" value={tab} tabs={tabs} onChange={setTab} />
      </div>
      <div className={`${panes.split} ${styles.split}`}>
        <Tab node={id} repository={repository} />
      </div>
      <ToolUseLine node={id} />
    </>
  )
}
