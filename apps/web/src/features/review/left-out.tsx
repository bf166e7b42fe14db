// What a review does not show, and a merge or a push leaves behind.
import type { Review } from '@wireroom/protocol'
import { counted } from '@wireroom/rules'
import { KeyRound } from 'lucide-react'
import { Fragment, type ReactNode } from 'react'
import { Notice } from '../../ui/controls/index.ts'
import { showHidden } from '../../ui/controls/show-hidden.ts'
import styles from './review.module.css'

export function LeftOutSecrets({
  review: { secrets },
  action,
}: {
  review: Review
  action?: ReactNode
}): ReactNode {
  if (!secrets) return null
  const reason = secrets.length === 1 ? 'looks like a secret and is' : 'look like secrets and are'
  return (
    <Notice icon={KeyRound} action={action}>
      {counted(secrets.length, 'file')} {reason} left out: <Paths paths={secrets} />
    </Notice>
  )
}

export function LeftOutSubmodules({ review: { dirtySubmodules } }: { review: Review }): ReactNode {
  if (!dirtySubmodules) return null
  return (
    <Notice tone="attention">
      Uncommitted work in the {dirtySubmodules.length === 1 ? 'submodule' : 'submodules'}{' '}
      <Paths paths={dirtySubmodules} /> is left out. Have the agent commit it there.
    </Notice>
  )
}

const named = 4

function Paths({ paths }: { paths: string[] }): ReactNode {
  const rest = paths.slice(named)
  return (
    <>
      {paths.slice(0, named).map((path, index) => (
        <Fragment key={path}>
          {index > 0 && ' '}
          <code className={styles.path}>{showHidden(path)}</code>
        </Fragment>
      ))}
      {rest.length > 0 && <span title={showHidden(rest.join('\n'))}> and {rest.length} more</span>}
    </>
  )
}
