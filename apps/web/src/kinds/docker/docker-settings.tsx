import type { ReactNode } from 'react'
import type { NodeProps } from '../kind-view.ts'
import { CheckoutField } from '../worktree/checkout-field.tsx'
import SocketForm from './socket-form.tsx'

export default function DockerSettings({ node }: NodeProps<'docker'>): ReactNode {
  return (
    <SocketForm node={node}>
      <CheckoutField node={node} />
    </SocketForm>
  )
}
