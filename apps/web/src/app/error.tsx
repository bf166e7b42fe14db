'use client'
import type { ReactNode } from 'react'
import { ReloadButton, Screen } from '../widgets/screen/screen.tsx'

export default function Failure({ error }: { error: Error }): ReactNode {
  return (
    <Screen title="The page ran into a fault">
      <p>{error.message}</p>
      <p>Your edits are kept, and agents and Terminals go on running.</p>
      <ReloadButton />
    </Screen>
  )
}
