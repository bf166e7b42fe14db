import type { ReactNode } from 'react'
import { Button, Form, FormActions } from '../../controls/index.ts'
import { FilePicker } from '../file/file-picker.tsx'
import type { CreateProps } from '../kind-view.ts'

export default function CreateCode({ worktree, onCreate, onCancel }: CreateProps): ReactNode {
  return (
    <Form>
      <FilePicker worktree={worktree} canCreate onPick={(path) => onCreate({ config: { path } })} />
      <FormActions>
        <Button onClick={onCancel}>Cancel</Button>
      </FormActions>
    </Form>
  )
}
