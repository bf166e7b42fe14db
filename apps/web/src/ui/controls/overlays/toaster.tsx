import { CircleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import { Toaster as Sonner } from 'sonner'
import styles from './toaster.module.css'

/** Above the dock, and clear of the corner that tldraw's watermark needs. */
export function Toaster(): ReactNode {
  return (
    <Sonner
      position="bottom-center"
      style={{ position: 'absolute' }}
      offset={72}
      mobileOffset={{ bottom: 72 }}
      duration={6000}
      icons={{ error: <CircleAlert size={15} color="var(--failed)" /> }}
      toastOptions={{
        unstyled: true,
        classNames: {
          toast: styles.toast,
          content: styles.text,
          actionButton: styles.action,
          icon: styles.icon,
        },
      }}
    />
  )
}
