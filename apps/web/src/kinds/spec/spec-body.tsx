import { bodyOf, type SpecStatus, setSpecStatus, specStatuses, specStatusLabels } from '@wireroom/protocol'
import { ChevronDown, FileQuestion } from 'lucide-react'
import { type ReactNode, useCallback, useDeferredValue, useState } from 'react'
import type * as Y from 'yjs'
import { Button, EmptyState, Menu, MenuItem, Notice, Tabs, toastRefusal } from '../../controls/index.ts'
import { Markdown } from '../../controls/markdown.tsx'
import { useWorkspace } from '../../document/workspace.ts'
import { useStatus } from '../../live/hooks.ts'
import fileStyles from '../file/file.module.css'
import { FileBar } from '../file/file-bar.tsx'
import { FileContent } from '../file/file-content.tsx'
import { folderOf } from '../file/paths.ts'
import { useSharedFile, useText } from '../file/use-shared-file.ts'
import { useShowFile } from '../file/use-show-file.ts'
import type { BodyProps } from '../kind-view.ts'
import { Outputs } from './outputs.tsx'
import styles from './spec.module.css'

const views = [
  { value: 'rendered', label: 'Rendered' },
  { value: 'source', label: 'Source' },
] as const

/** Markdown is parsed whole, which past this many characters would hold up the Canvas. */
const longestRendered = 200_000

export default function SpecBody({ node, active }: BodyProps<'spec'>): ReactNode {
  const { canEdit, live } = useWorkspace()
  const { path, worktree } = node.config
  const view = useSharedFile(node.id, path, worktree)
  const sheet = useStatus(node.id)?.spec
  const [shown, setShown] = useState<'rendered' | 'source'>('rendered')
  if (path === undefined) {
    return (
      <EmptyState icon={FileQuestion} title="This Specification has no file">
        Choose one in its settings.
      </EmptyState>
    )
  }

  const setStatus = (status: SpecStatus) =>
    live.call(setSpecStatus, { node: node.id, status }).then(toastRefusal)
  const edit = canEdit ? () => setShown('source') : undefined
  return (
    <>
      <FileBar path={path} view={view}>
        {canEdit && sheet && 'status' in sheet && (
          <Menu
            align="end"
            trigger={
              <Button size="sm" variant="ghost">
                Status <ChevronDown size={13} />
              </Button>
            }
          >
            {specStatuses.map((status) => (
              <MenuItem key={status} checked={status === sheet.status} onSelect={() => setStatus(status)}>
                {specStatusLabels[status]}
              </MenuItem>
            ))}
          </Menu>
        )}
        <Tabs label="View" value={shown} tabs={views} onChange={setShown} />
      </FileBar>
      <FileContent
        node={node.id}
        path={path}
        worktree={worktree}
        view={view}
        active={active}
        cursor={(text) => text.length - bodyOf(text).length}
        preview={
          shown === 'rendered'
            ? (text) => <Rendered text={text} path={path} worktree={worktree} onEdit={edit} />
            : undefined
        }
      />
      {/* Below the text, so that a slip in the front matter does not move the line that is being typed. */}
      {sheet && 'problem' in sheet && (
        <Notice tone="failed" className={fileStyles.notice}>
          {sheet.problem}
        </Notice>
      )}
      {sheet && 'outputs' in sheet && <Outputs node={node.id} outputs={sheet.outputs} />}
    </>
  )
}

interface RenderedProps {
  text: Y.Text
  path: string
  worktree: string | undefined
  onEdit?(): void
}

function Rendered({ text, path, worktree, onEdit }: RenderedProps): ReactNode {
  const body = useDeferredValue(bodyOf(useText(text)))
  const showFile = useShowFile(worktree)
  const follow = useCallback(
    (href: string) => {
      const target = decodeURIComponent(href.replace(/[#?].*/, ''))
      if (target) void showFile(target.startsWith('/') ? target.slice(1) : folderOf(path) + target)
    },
    [showFile, path],
  )

  if (body.length > longestRendered)
    return <EmptyState title="Too long to render">Open Source to read it.</EmptyState>
  if (body.trim() === '')
    return <EmptyState title="Nothing written yet">{onEdit && 'Open Source to write.'}</EmptyState>
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: a shortcut to the Source tab
    <div className={styles.rendered} onDoubleClick={onEdit}>
      <Markdown text={body} onLink={follow} />
    </div>
  )
}
