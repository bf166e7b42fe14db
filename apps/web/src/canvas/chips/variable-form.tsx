import type { Operation } from '@wireroom/rules'
import { type ReactNode, useState } from 'react'
import { Button, Field, Form, FormActions, Input } from '../../controls/index.ts'
import { useWorkspace } from '../../document/workspace.ts'
import { refusalOf } from '../wires/wiring.ts'

interface VariableFormProps {
  initial: string
  action: string
  opFor(name: string): Operation
  onDone(): void
}

export function VariableForm({ initial, action, opFor, onDone }: VariableFormProps): ReactNode {
  const workspace = useWorkspace()
  const [typed, setTyped] = useState(initial)
  // The chip writes the name with a dollar sign, so people do too.
  const op = opFor(typed.trim().replace(/^\$/, ''))
  const refusal = workspace.canEdit ? refusalOf(workspace, op) : undefined
  const submit = () => {
    void workspace.edit([op])
    onDone()
  }
  return (
    <Form onSubmit={submit}>
      <Field
        label="Variable name"
        hint="The Terminal gets the file's absolute path under this name when its shell starts."
        error={refusal?.message}
      >
        <Input mono value={typed} onChange={({ target }) => setTyped(target.value)} />
      </Field>
      <FormActions>
        <Button type="submit" size="sm" variant="primary" disabled={refusal !== undefined}>
          {action}
        </Button>
      </FormActions>
    </Form>
  )
}
