import { bodyOf, type SpecStatus, setSpecStatus, specStatuses, specStatusLabels } from '@wireroom/protocol'
import { ChevronDown, FileQuestion } from 'lucide-react'
import { type MouseEvent, type ReactNode, useCallback, useDeferredValue, useState } from 'react'
import type * as Y from 'yjs'
import { useStatus } from '../../data/workspace/hooks.ts'
import { useWorkspace } from '../../data/workspace/workspace.ts'
import { Button, EmptyState, Menu, MenuItem, Notice, Tabs, toastRefusal } from '../../ui/controls/index.ts'
import { Markdown } from '../../ui/text/markdown.tsx'
import { decodeLink } from '../../ui/text/markdown-anchors.ts'
import { sourceOffsetAt } from '../../ui/text/markdown-source.ts'
import type { BodyProps } from '../../widgets/card/kind-view.ts'
import { folderOf } from '../../widgets/files/paths.ts'
import fileStyles from '../file/file.module.css'
import { FileBar } from '../file/file-bar.tsx'
import { FileContent } from '../file/file-content.tsx'
import { useShownFile } from '../file/use-shown-file.ts'
import { useText } from '../file/use-text.ts'
import { Outputs } from './outputs.tsx'
import styles from './spec.module.css'
import { useProjectLinks } from './use-project-links.tsx'

const views = [
  { value: 'rendered', label: 'Rendered' },
  { value: 'source', label: 'Source' },
] as const

/** Markdown is parsed whole, which past this many characters would hold up the Canvas. */
const longestRendered = 200_000

export default function SpecBody({ node, active }: BodyProps<'spec'>): ReactNode {
  const { canEdit, live } = useWorkspace()
  const file = useShownFile(node, active)
  const { path, worktree } = file
  const sheet = useStatus(node.id)?.spec
  const [shown, setShown] = useState<'rendered' | 'source'>('rendered')
  /** Where in the text below the front matter the editor's caret starts. */
  const [caret, setCaret] = useState(0)
  if (path === '') {
    return (
      <EmptyState icon={FileQuestion} title="This Specification has no file">
        Choose one in its settings.
      </EmptyState>
    )
  }

  const setStatus = (status: SpecStatus) =>
    live.call(setSpecStatus, { node: node.id, status }).then(toastRefusal)
  function editAt(offset: number) {
    setCaret(offset)
    setShown('source')
  }
  const edit = canEdit ? editAt : undefined
  return (
    <>
      <FileBar file={file}>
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
        file={file}
        active={active}
        cursor={(text) => Math.min(text.length - bodyOf(text).length + caret, text.length)}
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
  onEdit?(offset: number): void
}

function Rendered({ text, path, worktree, onEdit }: RenderedProps): ReactNode {
  const body = useDeferredValue(bodyOf(useText(text)))
  const { open, dialog } = useProjectLinks(worktree)
  const follow = useCallback(
    (href: string) => {
      const target = decodeLink(href.replace(/[#?].*/, ''))
      if (target) void open(target.startsWith('/') ? target.slice(1) : folderOf(path) + target)
    },
    [open, path],
  )
  function editAtPointer({ target, currentTarget, clientX, clientY }: MouseEvent) {
    const onLink = target instanceof Element && target.closest('a')
    if (!onLink) onEdit?.(sourceOffsetAt(currentTarget, body, clientX, clientY))
  }

  if (body.length > longestRendered)
    return <EmptyState title="Too long to render">Open Source to read it.</EmptyState>
  if (body.trim() === '')
    return <EmptyState title="Nothing written yet">{onEdit && 'Open Source to write.'}</EmptyState>
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: a shortcut to the Source tab
    <div className={styles.rendered} onDoubleClick={editAtPointer}>
      <Markdown text={body} onLink={follow} />
      {dialog}
    </div>
  )
}
