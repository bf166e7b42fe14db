import type { ReactNode } from 'react'
import { Home } from '../features/frame/home.tsx'

export default function Page(): ReactNode {
  return <Home />
}
