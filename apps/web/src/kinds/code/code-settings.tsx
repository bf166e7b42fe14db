import type { ReactNode } from 'react'
import { Form } from '../../ui/controls/index.ts'
import type { NodeProps } from '../../widgets/card/kind-view.ts'
import { CheckoutField } from '../../widgets/worktree/checkout-field.tsx'

export default function CodeSettings({ node }: NodeProps<'code'>): ReactNode {
  return (
    <Form>
      <CheckoutField node={node} />
    </Form>
  )
}
