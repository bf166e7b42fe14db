import { type ReactNode, useEffect } from 'react'
import { deletionQuestion } from '../../data/workspace/deleting.ts'
import { Button, Dialog, Form, FormActions, Notice } from '../../ui/controls/index.ts'
import { useCell } from '../../ui/state/use-cell.ts'

const mostNamed = 5
const close = () => deletionQuestion.set(undefined)

/** Asks before Nodes that are in use are deleted. */
export function DeletionDialog(): ReactNode {
  const question = useCell(deletionQuestion)
  useEffect(() => close, [])
  if (!question) return null
  const { subject, busy, proceed } = question
  function confirm() {
    close()
    proceed()
  }
  return (
    <Dialog
      title={`Delete ${subject}?`}
      description="Undo brings a Node back with its text or scrollback, but not a program that was running in it."
      onClose={close}
    >
      <Form>
        <Notice tone="attention">
          {busy.slice(0, mostNamed).map(({ node, label, activity }) => (
            <p key={node}>
              <strong>{label}</strong> {activity}.
            </p>
          ))}
          {busy.length > mostNamed && <p>And {busy.length - mostNamed} more.</p>}
        </Notice>
        <FormActions>
          <Button onClick={close}>Cancel</Button>
          <Button variant="danger" onClick={confirm}>
            Delete
          </Button>
        </FormActions>
      </Form>
    </Dialog>
  )
}
