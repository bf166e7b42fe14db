import type { ReactNode } from 'react'
import type { NodeProps } from '../../widgets/card/kind-view.ts'
import { CheckoutField } from '../../widgets/worktree/checkout-field.tsx'
import SocketForm from './socket-form.tsx'

export default function DockerSettings({ node }: NodeProps<'docker'>): ReactNode {
  return (
    <SocketForm node={node}>
      <CheckoutField node={node} />
    </SocketForm>
  )
}
