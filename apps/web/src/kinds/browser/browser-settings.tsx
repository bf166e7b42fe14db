import type { ReactNode } from 'react'
import { Field, Form, Input, useDraft } from '../../controls/index.ts'
import { useWorkspace } from '../../document/workspace.ts'
import type { NodeProps } from '../kind-view.ts'

export default function BrowserSettings({ node }: NodeProps<'browser'>): ReactNode {
  const { edit } = useWorkspace()
  const url = useDraft(node.config.url ?? '', (text) =>
    edit([{ op: 'configure', node: node.id, config: { url: text.trim() || null } }]),
  )
  return (
    <Form onSubmit={url.onBlur}>
      <Field label="Start address" hint="It opens now, and after each restart of Wireroom.">
        <Input
          mono
          value={url.value}
          placeholder="localhost:3000"
          onChange={({ target }) => url.onChange(target.value)}
          onBlur={url.onBlur}
        />
      </Field>
    </Form>
  )
}
