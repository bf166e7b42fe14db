import { setSecret } from '@wireroom/protocol'
import { type ReactNode, useState } from 'react'
import { useWorkspace } from '../../data/workspace/workspace.ts'
import { Button, Field, Form, FormActions, Input, useAction } from '../../ui/controls/index.ts'
import type { NodeProps } from '../../widgets/card/kind-view.ts'
import { engines } from './engines.ts'

const cannotEncrypt =
  'This connection cannot be encrypted, so others on the network could read the password and the data.'

/** The URL goes straight to the runner, and no page ever gets it back. `children` are further buttons. */
export function UrlForm({ node, children }: NodeProps<'database'> & { children?: ReactNode }): ReactNode {
  const { live } = useWorkspace()
  const [value, setValue] = useState('')
  const [problem, setProblem] = useState<string>()
  /** The runner has said that the URL in the field cannot be encrypted. */
  const [isPlain, setIsPlain] = useState(false)
  const { busy, run } = useAction()

  async function save(unencrypted: boolean) {
    const refusal = await live.call(setSecret, { node: node.id, value, unencrypted })
    setIsPlain(refusal?.code === 'conflict')
    setProblem(refusal?.code === 'conflict' ? cannotEncrypt : refusal?.message)
    if (!refusal) setValue('')
  }

  return (
    <Form onSubmit={() => run(() => save(false))}>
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
          readOnly={busy}
          onChange={({ target }) => {
            setValue(target.value)
            setIsPlain(false)
            setProblem(undefined)
          }}
        />
      </Field>
      <FormActions>
        {children}
        {isPlain ? (
          <Button key="plain" variant="danger" disabled={busy} onClick={() => run(() => save(true))}>
            Connect unencrypted
          </Button>
        ) : (
          <Button type="submit" variant="primary" disabled={busy || !value.trim()}>
            Connect
          </Button>
        )}
      </FormActions>
    </Form>
  )
}
