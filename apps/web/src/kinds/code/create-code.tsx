import type { ReactNode } from 'react'
import { Button, Form, FormActions } from '../../ui/controls/index.ts'
import type { CreateProps } from '../../widgets/card/kind-view.ts'
import { FilePicker } from '../file/file-picker.tsx'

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
