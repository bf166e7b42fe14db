import { PanelLeft, Search } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useWorkspace } from '../../data/workspace/workspace.ts'
import { IconButton, Popover } from '../../ui/controls/index.ts'
import type { BodyProps } from '../../widgets/card/kind-view.ts'
import { FilePane } from '../file/file-body.tsx'
import { FilePicker } from '../file/file-picker.tsx'
import { useShownFile } from '../file/use-shown-file.ts'
import styles from './code.module.css'
import { LeftTyping } from './left-typing.tsx'
import { Folder } from './project-tree.tsx'

export default function CodeBody({ node, active }: BodyProps<'code'>): ReactNode {
  const { edit, canEdit } = useWorkspace()
  const { worktree } = node.config
  const file = useShownFile(node, active)
  const [treeShown, setTreeShown] = useState(true)
  const [finding, setFinding] = useState(false)

  function open(path: string) {
    setFinding(false)
    file.follow()
    if (path !== node.config.path) void edit([{ op: 'configure', node: node.id, config: { path } }])
  }

  const tools = canEdit && (
    <div className={styles.tools}>
      <IconButton
        size="sm"
        icon={PanelLeft}
        label={treeShown ? 'Hide the project' : 'Show the project'}
        onClick={() => setTreeShown(!treeShown)}
      />
      <Popover
        label="Open a file"
        align="start"
        width={420}
        className={styles.finder}
        open={finding}
        onOpenChange={setFinding}
        trigger={<IconButton size="sm" icon={Search} label="Open a file" />}
      >
        <FilePicker worktree={worktree} canCreate onPick={open} />
      </Popover>
    </div>
  )

  return (
    <div className={styles.code}>
      {canEdit && treeShown && (
        <nav className={styles.tree} aria-label="Project">
          <Folder key={worktree} worktree={worktree} path="" depth={0} current={file.path} onOpen={open} />
        </nav>
      )}
      <div className={styles.editor}>
        <FilePane file={file} active={active} before={tools} />
        <LeftTyping shown={file} onOpen={open} />
      </div>
    </div>
  )
}
