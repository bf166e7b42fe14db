import type { ReactNode } from 'react'
import { Home } from '../account/home.tsx'

export default function Page(): ReactNode {
  return <Home />
}
