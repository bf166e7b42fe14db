import type { ReactNode } from 'react'
import { Form } from '../../controls/index.ts'
import type { NodeProps } from '../kind-view.ts'
import { CheckoutField } from '../worktree/checkout-field.tsx'

export default function CodeSettings({ node }: NodeProps<'code'>): ReactNode {
  return (
    <Form>
      <CheckoutField node={node} />
    </Form>
  )
}
