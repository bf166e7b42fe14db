import { type FolderListing, watchFolder } from '@wireroom/protocol'
import { ChevronDown, ChevronRight, FileText } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import { useStream } from '../../data/workspace/hooks.ts'
import styles from './code.module.css'

interface BranchProps {
  worktree: string | undefined
  /** A folder's ends in a slash, and the project's own is empty. */
  path: string
  depth: number
  /** The open file. */
  current: string
  onOpen(path: string): void
}

const indent = (depth: number) => ({ paddingLeft: 6 + depth * 12 })

/** A folder is listed, and watched, only while it is unfolded. */
export function Folder({ path, depth, ...shared }: BranchProps): ReactNode {
  const [listing, setListing] = useState<FolderListing>()
  const down = useStream(watchFolder, { path: path || '.', worktree: shared.worktree }, setListing)
  const more = listing?.more ? `${listing.more.toLocaleString('en')} more. Search to open them.` : undefined
  const remark = listing ? (listing.entries.length === 0 ? 'Empty' : more) : down?.message

  return (
    <ul>
      {listing?.entries.map(({ name, isFolder }) => (
        <Entry
          key={name}
          name={name}
          path={`${path}${name}${isFolder ? '/' : ''}`}
          depth={depth}
          {...shared}
        />
      ))}
      {remark && (
        <li className={styles.remark} style={indent(depth + 1)}>
          {remark}
        </li>
      )}
    </ul>
  )
}

function Entry({ name, ...branch }: BranchProps & { name: string }): ReactNode {
  const { path, depth, current, onOpen } = branch
  const isFolder = path.endsWith('/')
  const [unfolded, setUnfolded] = useState(false)
  // Whoever opens a file, the tree shows where it is.
  useEffect(() => {
    if (isFolder && current.startsWith(path)) setUnfolded(true)
  }, [isFolder, current, path])

  const Icon = isFolder ? (unfolded ? ChevronDown : ChevronRight) : FileText
  return (
    <li>
      <button
        type="button"
        title={name}
        style={indent(depth)}
        aria-expanded={isFolder ? unfolded : undefined}
        aria-current={path === current}
        onClick={() => (isFolder ? setUnfolded(!unfolded) : onOpen(path))}
      >
        <Icon size={13} />
        <span>{name}</span>
      </button>
      {unfolded && <Folder {...branch} depth={depth + 1} />}
    </li>
  )
}
