// Decides, event by event, between a card's body and the Canvas around it.
import type { NodeId } from '@wireroom/graph'
import { type ComponentProps, useEffect, useRef } from 'react'
import { type Editor, useEditor } from 'tldraw'
import { isolated } from '../../controls/index.ts'
import { isWithin, middleButton } from '../input/gestures.ts'
import { cardId } from '../projection/shapes.ts'
import { activeNode } from '../state.ts'

export function useBodyInput(id: NodeId, active: boolean): ComponentProps<'div'> {
  const editor = useEditor()
  const ref = useRef<HTMLDivElement>(null)
  const pressInside = useRef<Event>(undefined)

  useEffect(() => {
    const body = ref.current
    if (!body) return
    const aborter = new AbortController()
    const { signal } = aborter
    const wheelIsOurs = (event: WheelEvent) => active && !event.ctrlKey && !event.metaKey
    body.addEventListener('wheel', (event) => wheelIsOurs(event) || giveToCanvas(body, event), {
      signal,
      capture: true,
      passive: false,
    })
    // Or the Canvas would pan, even while the body scrolls.
    body.addEventListener('wheel', (event) => event.stopPropagation(), { signal, passive: true })
    if (active) {
      // Entered by keyboard. A body that has a better place for the focus has taken it already.
      if (!pressInside.current && !body.contains(document.activeElement)) body.focus()
      const leaveIfOutside = (event: Event) => event === pressInside.current || leave(id)
      // React captures at the document, so by now it has said whether the press is in the body or its popovers.
      document.body.addEventListener('pointerdown', leaveIfOutside, { signal, capture: true })
      // On the window, because the element that had the focus may be gone.
      const leaveOnChord = (event: KeyboardEvent) => {
        if (event.key !== 'Escape' || !event.shiftKey) return
        event.preventDefault()
        event.stopPropagation()
        body.parentElement?.focus()
        leave(id)
      }
      addEventListener('keydown', leaveOnChord, { signal, capture: true })
    }
    if (!active) pressInside.current = undefined
    return () => aborter.abort()
  }, [id, active])

  useEffect(() => () => leave(id), [id])

  return {
    ...isolated,
    ref,
    onPointerDownCapture({ nativeEvent, button }) {
      pressInside.current = nativeEvent
      if (button !== middleButton) enter(editor, id)
    },
    onPointerDown(event) {
      if (event.button !== middleButton) isolated.onPointerDown(event)
    },
    onMouseDown(event) {
      // The middle button pans. Taking the focus would enter the card, and on Linux the release would paste in it.
      if (event.button === middleButton && !isWithin(event.nativeEvent, 'a')) event.preventDefault()
    },
    onFocus: () => enter(editor, id),
    onBlur({ relatedTarget, currentTarget }) {
      const inCanvas = relatedTarget && editor.getContainer().contains(relatedTarget)
      if (inCanvas && !currentTarget.contains(relatedTarget)) leave(id)
    },

    // A file that the body does not take is dropped on the Canvas.
    onDrop: (event) => event.defaultPrevented && event.stopPropagation(),
  }
}

function enter(editor: Editor, id: NodeId): void {
  if (activeNode.get() === id) return
  editor.setCurrentTool('select').setEditingShape(null).select(cardId(id))
  activeNode.set(id)
}

function leave(id: NodeId): void {
  if (activeNode.get() === id) activeNode.set(undefined)
}

function giveToCanvas(body: Element, event: WheelEvent): void {
  event.preventDefault()
  event.stopPropagation()
  body.closest('.tl-canvas')?.dispatchEvent(new WheelEvent('wheel', event))
}
