import type { ReactNode } from 'react'
import { Button, Dialog, Form, FormActions, useAction } from '../../ui/controls/index.ts'

interface FormDialogProps {
  title: string
  action: string
  onSubmit(): unknown
  onClose(): void
  children: ReactNode
}

export function FormDialog({ title, action, onSubmit, onClose, children }: FormDialogProps): ReactNode {
  const { busy, run } = useAction()
  return (
    <Dialog title={title} onClose={onClose}>
      <Form onSubmit={() => run(async () => onSubmit())}>
        {children}
        <FormActions>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" busy={busy}>
            {action}
          </Button>
        </FormActions>
      </Form>
    </Dialog>
  )
}
