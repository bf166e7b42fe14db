import { setSecret } from '@wireroom/protocol'
import { type ReactNode, useState } from 'react'
import { Button, Field, Form, FormActions, Input } from '../../controls/index.ts'
import { useWorkspace } from '../../document/workspace.ts'
import type { NodeProps } from '../kind-view.ts'
import { engines } from './engines.ts'

/** The URL goes straight to the runner, and no page ever gets it back. `children` are further buttons. */
export function UrlForm({ node, children }: NodeProps<'database'> & { children?: ReactNode }): ReactNode {
  const { live } = useWorkspace()
  const [value, setValue] = useState('')
  const [problem, setProblem] = useState<string>()

  async function save() {
    const refusal = await live.call(setSecret, { node: node.id, value })
    setProblem(refusal?.message)
    if (!refusal) setValue('')
  }

  return (
    <Form onSubmit={save}>
      <Field
        label="URL"
        hint="It stays on the runner. Neither the Canvas nor any tool gives it out."
        error={problem}
      >
        <Input
          mono
          type="password"
          value={value}
          placeholder={engines[node.config.engine].example}
          onChange={({ target }) => setValue(target.value)}
        />
      </Field>
      <FormActions>
        {children}
        <Button type="submit" variant="primary" disabled={!value.trim()}>
          Connect
        </Button>
      </FormActions>
    </Form>
  )
}
