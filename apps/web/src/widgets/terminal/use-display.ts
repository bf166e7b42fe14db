import type { NodeId } from '@wireroom/graph'
import { watchScreen } from '@wireroom/protocol'
import { type RefObject, useEffect, useRef, useState } from 'react'
import { useStream } from '../../data/workspace/hooks.ts'
import type { Theme } from '../../ui/state/theme.ts'
import { Display } from './display.ts'

/** A card that is only looked at gets this much scrollback. The rest comes when someone scrolls or searches. */
const glanceLines = 100

interface MountedDisplay {
  room: RefObject<HTMLDivElement | null>
  root: RefObject<HTMLDivElement | null>
  display: Display | undefined
  painted: boolean
}

/** Opens an xterm in `root`, within `room`, and keeps it showing the Node's screen. */
export function useDisplay(node: NodeId, theme: Theme, searching: boolean): MountedDisplay {
  const room = useRef<HTMLDivElement>(null)
  const root = useRef<HTMLDivElement>(null)
  const [display, setDisplay] = useState<Display>()

  useEffect(() => {
    let opened: Display | undefined
    let gone = false
    // Opened out of sight, xterm measures its cells wrongly.
    const sighting = new IntersectionObserver(async (entries) => {
      if (!entries.some(({ isIntersecting }) => isIntersecting)) return
      sighting.disconnect()
      await Display.fontLoaded()
      if (gone || !room.current || !root.current) return
      opened = new Display(room.current, root.current)
      setDisplay(opened)
    })
    if (room.current) sighting.observe(room.current)
    return () => {
      gone = true
      sighting.disconnect()
      opened?.dispose()
    }
  }, [])

  useEffect(() => display?.setTheme(theme), [display, theme])

  const [painted, setPainted] = useState<'nothing' | 'part' | 'all'>('nothing')
  const [scrolled, setScrolled] = useState(false)
  const [wantsAll, setWantsAll] = useState(false)
  useEffect(() => {
    const listener = display?.terminal.onScroll(() => setScrolled(display.scrolledBack > 0))
    return () => listener?.dispose()
  }, [display])
  if ((scrolled || searching) && painted === 'part' && !wantsAll) setWantsAll(true)
  const scrollback = wantsAll ? undefined : glanceLines
  useStream(watchScreen, display ? { node, scrollback } : null, (item) => {
    if (item.type === 'paint') setPainted(item.partial ? 'part' : 'all')
    return display?.show(item)
  })

  return { room, root, display, painted: painted !== 'nothing' }
}
