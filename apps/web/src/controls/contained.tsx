import { CircleAlert, CloudOff } from 'lucide-react'
import { Component, type ReactNode } from 'react'
import { Button } from './button.tsx'
import { EmptyState } from './empty-state.tsx'

interface ContainedProps {
  /** Shows nothing after a fault, where there is no room to explain it. */
  quiet?: boolean
  children: ReactNode
}

/** Keeps a fault in one view, such as code that cannot load offline, from taking the page with it. */
export class Contained extends Component<ContainedProps, { fault?: Error }> {
  override state: { fault?: Error } = {}

  static getDerivedStateFromError(error: unknown): { fault: Error } {
    return { fault: error instanceof Error ? error : new Error(String(error)) }
  }

  override render(): ReactNode {
    if (this.state.fault === undefined) return this.props.children
    if (this.props.quiet) return null
    // React never asks again for code that failed to load.
    if (this.state.fault.name === 'ChunkLoadError') {
      const reload = <Button onClick={() => location.reload()}>Reload</Button>
      return (
        <EmptyState icon={CloudOff} title="This could not be loaded" action={reload}>
          The connection was down, or Wireroom was updated. Reload once it can be reached.
        </EmptyState>
      )
    }
    const retry = <Button onClick={() => this.setState({ fault: undefined })}>Try again</Button>
    return (
      <EmptyState icon={CircleAlert} title="This could not be shown" action={retry}>
        {this.state.fault.message} If it happens again, reload the page.
      </EmptyState>
    )
  }
}
