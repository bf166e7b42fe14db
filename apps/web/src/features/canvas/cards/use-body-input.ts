// Decides, event by event, between a card's body and the Canvas around it.
import type { NodeId } from '@wireroom/graph'
import { type ComponentProps, type PointerEvent, useEffect, useRef } from 'react'
import { type Editor, useEditor } from 'tldraw'
import { isolated } from '../../../ui/controls/index.ts'
import { isWithin, middleButton } from '../input/gestures.ts'
import { cardId } from '../projection/shapes.ts'
import { activeNode } from '../state.ts'
import { useTypeAhead } from './use-type-ahead.ts'

export function useBodyInput(id: NodeId, active: boolean, typesAhead: boolean): ComponentProps<'div'> {
  const editor = useEditor()
  const ref = useRef<HTMLDivElement>(null)
  const pressInside = useRef<Event>(undefined)
  const pressIsOurs = useRef(true)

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
  useTypeAhead(ref, active && typesAhead)

  return {
    ...isolated,
    ref,
    onPointerDownCapture(event) {
      pressInside.current = event.nativeEvent
      pressIsOurs.current = event.button !== middleButton && (active || !movesOrSelects(editor, id, event))
      if (pressIsOurs.current) enter(editor, id)
    },
    onPointerDown(event) {
      if (pressIsOurs.current) isolated.onPointerDown(event)
    },
    onPointerUp(event) {
      if (pressIsOurs.current) isolated.onPointerUp(event)
    },
    onMouseDown(event) {
      if (pressIsOurs.current || isWithin(event.nativeEvent, 'a')) return
      // Taking the focus would enter the card, and on Linux the middle button's release would then paste in it.
      event.preventDefault()
      if (!active) editor.getContainer().focus()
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

/** Shift adds a card to the selection, Alt drags a copy, and several selected cards move by any part of any of them. */
function movesOrSelects(editor: Editor, id: NodeId, event: PointerEvent): boolean {
  // React also sends the events of a dialog that the body has opened.
  if (!isWithin(event.nativeEvent, '[data-card-body]')) return false
  const selected = editor.getSelectedShapeIds()
  return event.shiftKey || event.altKey || (selected.length > 1 && selected.includes(cardId(id)))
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
