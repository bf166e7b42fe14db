import { variablesOf } from '@wireroom/rules'
import type { ReactNode } from 'react'
import { useGraph, useWorkspace } from '../../data/workspace/workspace.ts'
import { Field, Form, Input } from '../../ui/controls/index.ts'
import type { NodeProps } from '../../widgets/card/kind-view.ts'
import { CreatorNotice } from '../../widgets/sandbox/creator-notice.tsx'
import { SandboxSettings } from '../../widgets/sandbox/sandbox-settings.tsx'
import { WorktreePicker } from '../../widgets/worktree/worktree-picker.tsx'
import styles from './settings.module.css'

export default function TerminalSettings({ node }: NodeProps<'terminal'>): ReactNode {
  const { edit, canEdit } = useWorkspace()
  const variables = useGraph((graph) =>
    [...variablesOf(graph, node.id)].map(([name, source]) => ({ name, label: graph.node(source)?.label })),
  )

  /** Saves when the person leaves the field or presses Enter. An empty field goes back to the default. */
  const setting = (name: 'shell' | 'cwd') => {
    const save = ({ value }: HTMLInputElement) => {
      if (value.trim() === (node.config[name] ?? '')) return
      void edit([{ op: 'configure', node: node.id, config: { [name]: value.trim() || null } }])
    }
    return (
      <Input
        mono
        key={node.config[name]}
        defaultValue={node.config[name]}
        placeholder={name === 'shell' ? '$SHELL' : '.'}
        disabled={!canEdit}
        onBlur={({ currentTarget }) => save(currentTarget)}
        onKeyDown={({ key, currentTarget }) => key === 'Enter' && save(currentTarget)}
      />
    )
  }

  return (
    <Form>
      <Field label="Shell" hint="Agents get exit codes from bash and zsh.">
        {setting('shell')}
      </Field>
      <WorktreePicker
        value={node.config.worktree}
        onChange={(worktree) => edit([{ op: 'configure', node: node.id, config: { worktree } }])}
      />
      <Field label="Folder" hint="Relative to the project folder.">
        {setting('cwd')}
      </Field>
      <section className={styles.variables}>
        <h3>Variables</h3>
        {variables.map(({ name, label }) => (
          <p key={name}>
            <code>${name}</code> {label}
          </p>
        ))}
        {variables.length === 0 && <p>Wire a File or a Specification here to get its path as a variable.</p>}
      </section>
      <SandboxSettings node={node} />
      <CreatorNotice node={node} />
    </Form>
  )
}
