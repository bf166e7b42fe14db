import { type ReactNode, Suspense } from 'react'
import { Contained } from './feedback/contained.tsx'
import { Dialog } from './overlays/dialog.tsx'

interface LazyDialogProps {
  title: string
  onClose(): void
  /** A `lazyView` that draws its own dialog. */
  children: ReactNode
}

/** If the dialog cannot be loaded, a small one says so in its place. */
export function LazyDialog({ children, ...dialog }: LazyDialogProps): ReactNode {
  return (
    <Contained around={(explanation) => <Dialog {...dialog}>{explanation}</Dialog>}>
      <Suspense>{children}</Suspense>
    </Contained>
  )
}
