import { type ReactNode, useState } from 'react'
import { useWorkspace } from '../../data/workspace/workspace.ts'
import { Button, Field, Form, FormActions, Input } from '../../ui/controls/index.ts'
import type { NodeProps } from '../../widgets/card/kind-view.ts'

/** Nothing connects to a socket until a person has submitted it here. `children` are further fields. */
export default function SocketForm({
  node,
  suggestion,
  children,
}: NodeProps<'docker'> & { suggestion?: string; children?: ReactNode }): ReactNode {
  const { edit } = useWorkspace()
  const [typed, setTyped] = useState<string>()
  const value = typed ?? node.config.socket ?? suggestion ?? ''
  const save = (socket: string | null) => edit([{ op: 'configure', node: node.id, config: { socket } }])
  return (
    <Form onSubmit={() => save(value.trim())}>
      {children}
      <Field
        label="Socket"
        hint="Docker's or Podman's, on the runner's machine. Everyone with machine access can then use it."
      >
        <Input
          mono
          value={value}
          placeholder="/var/run/docker.sock"
          onChange={({ target }) => setTyped(target.value)}
        />
      </Field>
      <FormActions>
        {node.config.socket && <Button onClick={() => save(null)}>Disconnect</Button>}
        <Button type="submit" variant="primary" disabled={!value.trim()}>
          Connect
        </Button>
      </FormActions>
    </Form>
  )
}
