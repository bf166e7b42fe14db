import { limits } from '@wireroom/graph'
import { type ReactNode, useState } from 'react'
import { Button, Field, Form, FormActions, Input, Tabs, useAction } from '../../ui/controls/index.ts'
import type { CreateProps, NodeDraft } from '../../widgets/card/kind-view.ts'
import { labelFor } from '../../widgets/files/paths.ts'
import { FilePicker } from '../file/file-picker.tsx'

const origins = [
  { value: 'new', label: 'New file' },
  { value: 'existing', label: 'Existing Markdown' },
] as const

export default function CreateSpec({ worktree, onCreate, onCancel }: CreateProps): ReactNode {
  const [origin, setOrigin] = useState<'new' | 'existing'>('new')
  const [title, setTitle] = useState('')
  const { busy, run } = useAction()

  const create = (draft: NodeDraft) => run(async () => onCreate(draft))
  const adopt = (path: string) =>
    create({ label: labelFor(path).replace(/(?<=.)\.\w+$/, ''), config: { path } })

  return (
    <Form onSubmit={() => origin === 'new' && create({ label: title })}>
      <div>
        <Tabs label="Start from" value={origin} tabs={origins} onChange={setOrigin} />
      </div>
      {origin === 'new' ? (
        <Field label="Title" hint="The file is made in docs/, and named for its title.">
          <Input
            autoFocus
            value={title}
            maxLength={limits.label}
            onChange={({ target }) => setTitle(target.value)}
          />
        </Field>
      ) : (
        <FilePicker worktree={worktree} markdown onPick={adopt} />
      )}
      <FormActions>
        <Button onClick={onCancel}>Cancel</Button>
        {origin === 'new' && (
          <Button type="submit" variant="primary" busy={busy}>
            Create
          </Button>
        )}
      </FormActions>
    </Form>
  )
}
