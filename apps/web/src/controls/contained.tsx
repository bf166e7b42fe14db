import { CircleAlert } from 'lucide-react'
import { Component, type ReactNode } from 'react'
import { Button } from './button.tsx'
import { EmptyState } from './empty-state.tsx'

interface ContainedProps {
  /** Shows nothing after a fault, where there is no room to explain it. */
  quiet?: boolean
  children: ReactNode
}

/** Keeps a fault in one view, such as code that cannot load offline, from taking the page with it. */
export class Contained extends Component<ContainedProps, { fault?: string }> {
  override state: { fault?: string } = {}

  static getDerivedStateFromError(error: unknown): { fault: string } {
    return { fault: error instanceof Error ? error.message : String(error) }
  }

  override render() {
    if (this.state.fault === undefined) return this.props.children
    if (this.props.quiet) return null
    const retry = <Button onClick={() => this.setState({ fault: undefined })}>Try again</Button>
    return (
      <EmptyState icon={CircleAlert} title="This could not be shown" action={retry}>
        {this.state.fault} If it happens again, reload the page.
      </EmptyState>
    )
  }
}
