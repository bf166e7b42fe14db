import { hazardOf, type Operation } from '@wireroom/rules'
import { type ReactNode, useState } from 'react'
import { useWorkspace } from '../../../data/workspace/workspace.ts'
import { Button, Checkbox, Field, Form, FormActions, Input } from '../../../ui/controls/index.ts'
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
  const name = typed.trim().replace(/^\$/, '')
  const op = opFor(name)
  const [confirmed, setConfirmed] = useState<string>()
  const hazard = name === initial ? undefined : hazardOf(name)
  const refusal = workspace.canEdit ? refusalOf(workspace, op) : undefined
  const isBlocked = refusal !== undefined || (hazard !== undefined && confirmed !== name)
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
      {hazard && !refusal && (
        <Checkbox
          label={`Replace ${name} all the same`}
          hint={hazard}
          checked={confirmed === name}
          onChange={(on) => setConfirmed(on ? name : undefined)}
        />
      )}
      <FormActions>
        <Button type="submit" size="sm" variant="primary" disabled={isBlocked}>
          {action}
        </Button>
      </FormActions>
    </Form>
  )
}
