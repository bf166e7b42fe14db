import { CircleAlert, CloudOff } from 'lucide-react'
import { Component, type ReactNode, useEffect, useEffectEvent } from 'react'
import { Button } from '../button.tsx'
import { arrivedViews, loadMissingViews } from '../lazy-view.tsx'
import { toast } from '../overlays/toast.ts'
import { EmptyState } from './empty-state.tsx'

const retryMs = 3000

interface ContainedProps {
  /** Shows nothing after a fault, where there is no room to explain it. */
  quiet?: boolean
  /** Gives the explanation a place, for a view that brings its own, as a dialog does. */
  around?(explanation: ReactNode): ReactNode
  children: ReactNode
}

/** Keeps a fault in one view, such as code that cannot load offline, from taking the page with it. */
export class Contained extends Component<ContainedProps, { fault?: Error }> {
  override state: { fault?: Error } = {}

  static getDerivedStateFromError(error: unknown): { fault: Error } {
    return { fault: error instanceof Error ? error : new Error(String(error)) }
  }

  override render(): ReactNode {
    const { fault } = this.state
    const { quiet, around = (explanation) => explanation, children } = this.props
    if (fault === undefined) return children
    const retry = () => this.setState({ fault: undefined })
    if (fault.name === 'ChunkLoadError')
      return <AwaitingCode onArrival={retry}>{!quiet && around(notLoaded)}</AwaitingCode>
    if (quiet) return null
    return around(
      <EmptyState
        icon={CircleAlert}
        title="This could not be shown"
        action={<Button onClick={retry}>Try again</Button>}
      >
        {fault.message} If it happens again, reload the page.
      </EmptyState>,
    )
  }
}

/** Offline, a reload would lose a page that still works. */
async function reloadIfReachable(): Promise<void> {
  const answer = await fetch('/', { method: 'HEAD' }).catch(() => undefined)
  if (answer?.ok) location.reload()
  else toast.error('Wireroom still cannot be reached.', { id: 'reload' })
}

const notLoaded = (
  <EmptyState
    icon={CloudOff}
    title="This could not be loaded"
    action={<Button onClick={reloadIfReachable}>Reload</Button>}
  >
    It opens by itself once Wireroom can be reached. If Wireroom was updated meanwhile, reload the page.
  </EmptyState>
)

function AwaitingCode({ onArrival, children }: { onArrival(): void; children: ReactNode }): ReactNode {
  const retry = useEffectEvent(onArrival)
  useEffect(() => {
    const timer = setInterval(() => loadMissingViews().then((isWhole) => isWhole && retry()), retryMs)
    const stop = arrivedViews.subscribe(retry)
    return () => {
      clearInterval(timer)
      stop()
    }
  }, [])
  return children
}
