import type { ReactNode } from 'react'
import { useDraft } from '../../data/workspace/use-draft.ts'
import { useWorkspace } from '../../data/workspace/workspace.ts'
import { Field, Form, Input } from '../../ui/controls/index.ts'
import type { NodeProps } from '../../widgets/card/kind-view.ts'
import { WorktreePicker } from '../../widgets/worktree/worktree-picker.tsx'

export default function GitSettings({ node }: NodeProps<'git'>): ReactNode {
  const { edit } = useWorkspace()
  const configure = (config: Record<string, unknown>) =>
    void edit([{ op: 'configure', node: node.id, config }])
  const path = useDraft(node.config.path ?? '', (text) => configure({ path: text.trim() || null }))
  return (
    <Form onSubmit={path.onBlur}>
      <WorktreePicker value={node.config.worktree} onChange={(worktree) => configure({ worktree })} />
      <Field label="Folder" hint="For a repository inside the project folder.">
        <Input
          mono
          value={path.value}
          placeholder="."
          onChange={({ target }) => path.onChange(target.value)}
          onBlur={path.onBlur}
        />
      </Field>
    </Form>
  )
}
