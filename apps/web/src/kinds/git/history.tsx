import { gitLog, gitShow } from '@wireroom/protocol'
import { isRefusal } from '@wireroom/rules'
import { GitCommitHorizontal } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useAnswer } from '../../data/workspace/use-answer.ts'
import { Badge, Button, CopyButton, EmptyState, Notice, TimeAgo } from '../../ui/controls/index.ts'
import panes from '../../widgets/card/panes.module.css'
import styles from './git.module.css'
import { Patch } from './patch.tsx'
import type { RepositoryProps } from './repository.ts'

const commitsPerPage = 50

export function History({ node, repository }: RepositoryProps): ReactNode {
  const [picked, pick] = useState<string>()
  const ref = picked ?? repository.head
  const commit = useAnswer(gitShow, ref ? { node, ref } : null)
  return (
    <>
      <nav className={panes.side} aria-label="Commits">
        <div className={`${panes.scroll} ${styles.commits}`}>
          <Commits node={node} repository={repository} skip={0} picked={ref} onPick={pick} />
        </div>
      </nav>
      <section key={ref} className={panes.scroll} aria-label="Commit">
        {commit && !isRefusal(commit) && (
          <header className={styles.message}>
            <h3>{commit.subject}</h3>
            {commit.body && <p>{commit.body}</p>}
            <div className={panes.faint}>
              {commit.author} · <TimeAgo at={commit.at} />
              <CopyButton size="sm" variant="ghost" text={commit.id}>
                {commit.id.slice(0, 7)}
              </CopyButton>
            </div>
          </header>
        )}
        {ref ? (
          <Patch answer={commit} />
        ) : (
          <EmptyState icon={GitCommitHorizontal} title="No commits yet">
            Make the first one under Changes.
          </EmptyState>
        )}
      </section>
    </>
  )
}

interface CommitsProps extends RepositoryProps {
  skip: number
  picked: string | undefined
  onPick(id: string): void
}

/** One page of commits, and on request the next. */
function Commits(props: CommitsProps): ReactNode {
  const { node, repository, skip, picked, onPick } = props
  const [goesOn, setGoesOn] = useState(false)
  const page = useAnswer(
    gitLog,
    { node, skip, limit: commitsPerPage },
    `${repository.head} ${repository.refsStamp}`,
  )
  if (!page) return null
  if (isRefusal(page)) return <Notice tone="failed">{page.message}</Notice>
  return (
    <>
      {page.commits.map(({ id, subject, author, at, refs }) => (
        <div key={id} className={panes.row}>
          <button type="button" title={subject} aria-current={id === picked} onClick={() => onPick(id)}>
            <span className={styles.entry}>
              <span className={panes.fill}>{subject}</span>
              <span className={panes.faint}>
                <span className={panes.fill}>
                  {author} · <TimeAgo at={at} />
                </span>
              </span>
              {refs.length > 0 && (
                <span className={styles.refs}>
                  {refs.map((name) => (
                    <Badge key={name}>{name}</Badge>
                  ))}
                </span>
              )}
            </span>
          </button>
        </div>
      ))}
      {goesOn && <Commits {...props} skip={skip + commitsPerPage} />}
      {!goesOn && page.commits.length === commitsPerPage && (
        <Button size="sm" variant="ghost" className={styles.older} onClick={() => setGoesOn(true)}>
          Older commits
        </Button>
      )}
    </>
  )
}
