import type { NodeId } from '@wireroom/graph'
import { addSpecOutput, outputType, removeSpecOutput, type SpecOutput } from '@wireroom/protocol'
import { FileText, GitCommitHorizontal, Link, Plus, X } from 'lucide-react'
import { type ReactNode, Suspense, useState } from 'react'
import { useNode, useWorkspace } from '../../data/workspace/workspace.ts'
import {
  Button,
  Field,
  Form,
  FormActions,
  IconButton,
  Input,
  lazyView,
  Popover,
  toastRefusal,
} from '../../ui/controls/index.ts'
import styles from './spec.module.css'
import { useProjectLinks } from './use-project-links.tsx'

const CommitDialog = lazyView(() => import('./commit-dialog.tsx'), { onDemand: true })

const icons = { commit: GitCommitHorizontal, file: FileText, link: Link }

export function Outputs({ node, outputs }: { node: NodeId; outputs: SpecOutput[] }): ReactNode {
  const { canEdit, live } = useWorkspace()
  const links = useProjectLinks(useNode(node, 'spec')?.config.worktree)
  const [commit, setCommit] = useState<string>()
  if (!canEdit && outputs.length === 0) return null

  return (
    <section className={styles.outputs} aria-label="Outputs">
      <header>
        <h3>Outputs</h3>
        <span>{outputs.length || 'None yet'}</span>
        {canEdit && <AddOutput node={node} />}
      </header>
      <ul>
        {outputs.toReversed().map(({ ref, remark }, index) => {
          const type = outputType(ref)
          const Icon = icons[type]
          const content = (
            <>
              <Icon size={14} />
              <code>{type === 'commit' ? ref.slice(0, 7) : ref.replace(/^https?:\/\//i, '')}</code>
              <span>{remark}</span>
            </>
          )
          const open = () => (type === 'commit' ? setCommit(ref) : links.open(ref))
          const remove = () => live.call(removeSpecOutput, { node, ref }).then(toastRefusal)
          return (
            <li key={index} title={remark ? `${ref}\n${remark}` : ref}>
              {type === 'link' ? (
                <a className={styles.output} href={ref} target="_blank" rel="noreferrer">
                  {content}
                </a>
              ) : (
                <button type="button" className={styles.output} disabled={!canEdit} onClick={open}>
                  {content}
                </button>
              )}
              {canEdit && (
                <IconButton
                  size="sm"
                  icon={X}
                  label="Remove output"
                  className={styles.remove}
                  onClick={remove}
                />
              )}
            </li>
          )
        })}
      </ul>
      <Suspense>
        {commit && <CommitDialog node={node} commit={commit} onClose={() => setCommit(undefined)} />}
      </Suspense>
      {links.dialog}
    </section>
  )
}

function AddOutput({ node }: { node: NodeId }): ReactNode {
  const { live } = useWorkspace()
  const [draft, setDraft] = useState<SpecOutput>()
  const add = async () => {
    if (draft && !toastRefusal(await live.call(addSpecOutput, { node, ...draft }))) setDraft(undefined)
  }
  const bind = (name: keyof SpecOutput) => ({
    value: draft?.[name] ?? '',
    onChange: ({ target }: { target: HTMLInputElement }) =>
      setDraft({ ref: '', ...draft, [name]: target.value }),
  })

  return (
    <Popover
      label="Add output"
      align="end"
      open={draft !== undefined}
      onOpenChange={(open) => setDraft(open ? { ref: '' } : undefined)}
      trigger={<IconButton size="sm" icon={Plus} label="Add output" />}
    >
      <Form onSubmit={add}>
        <Field label="Commit, file or link">
          <Input mono required {...bind('ref')} />
        </Field>
        <Field label="Remark">
          <Input {...bind('remark')} />
        </Field>
        <FormActions>
          <Button type="submit" variant="primary">
            Add
          </Button>
        </FormActions>
      </Form>
    </Popover>
  )
}
