import { allowAddress } from '@wireroom/protocol'
import { type ReactNode, useState } from 'react'
import { useDraft } from '../../data/workspace/use-draft.ts'
import { useWorkspace } from '../../data/workspace/workspace.ts'
import { Field, Form, Input } from '../../ui/controls/index.ts'
import type { NodeProps } from '../../widgets/card/kind-view.ts'
import { CheckoutField } from '../../widgets/worktree/checkout-field.tsx'
import { AllowedHosts } from './allowed-hosts.tsx'

export default function BrowserSettings({ node }: NodeProps<'browser'>): ReactNode {
  const { edit, live } = useWorkspace()
  const [allowed, setAllowed] = useState<string>()
  const url = useDraft(node.config.url ?? '', (text) => {
    // This is refused without machine access, and a private address is then asked about in the inbox.
    if (text.trim()) void live.call(allowAddress, { node: node.id, url: text }).then(() => setAllowed(text))
    edit([{ op: 'configure', node: node.id, config: { url: text.trim() || null } }])
  })
  return (
    <Form onSubmit={url.onBlur}>
      <CheckoutField node={node} />
      <Field label="Start address" hint="It opens now, and after each restart of Wireroom.">
        <Input
          mono
          value={url.value}
          placeholder="localhost:3000"
          onChange={({ target }) => url.onChange(target.value)}
          onBlur={url.onBlur}
        />
      </Field>
      <AllowedHosts node={node.id} version={allowed} />
    </Form>
  )
}
