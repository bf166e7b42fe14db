import type { ReactNode } from 'react'
import { preload } from 'react-dom'
import { Home } from '../account/home.tsx'

export default function Page(): ReactNode {
  // The answer then arrives with the scripts, and not a round trip after them.
  preload('/api/me', { as: 'fetch', crossOrigin: 'anonymous' })
  return <Home />
}
