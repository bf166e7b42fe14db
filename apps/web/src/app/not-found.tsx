import type { ReactNode } from 'react'
import { Screen } from '../widgets/screen/screen.tsx'

export default function NotFound(): ReactNode {
  return (
    <Screen title="There is no such page">
      <a href="/">Go to your Canvas</a>
    </Screen>
  )
}
