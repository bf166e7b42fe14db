import { react } from 'tldraw'
import type { Bridge } from '../projection/bridge.ts'
import { cardId } from '../projection/shapes.ts'
import { activeNode } from '../state.ts'
import { openCardAt } from './commands.ts'

export const middleButton = 1

/** Starts an undo step at each press of the pointer or a key, and keeps tldraw from what is not its own. */
export function watchGestures(bridge: Bridge): () => void {
  const { editor } = bridge
  const aborter = new AbortController()
  const first = { signal: aborter.signal, capture: true }

  addEventListener('pointerdown', () => bridge.beginGesture(), first)
  addEventListener(
    'keydown',
    ({ repeat }) => {
      // A held key, a modifier during a drag and the typing of a text all continue their step.
      if (!repeat && !editor.inputs.isPointing && !editor.getEditingShapeId()) bridge.beginGesture()
    },
    first,
  )

  // tldraw listens on its container, where stopping an event would hide it from React too. It skips the
  // events that carry these two marks.
  const container = editor.getContainer()
  for (const type of ['keydown', 'keyup'] as const) {
    container.addEventListener(
      type,
      (event) => {
        const ours = event.key === 'Tab' || isWithin(event, '[data-card-body], [data-card-header] input')
        if (ours) Object.assign(event, { isKilled: true })
      },
      first,
    )
  }
  for (const type of ['dragover', 'drop'] as const) {
    container.addEventListener(
      type,
      (event) =>
        isWithin(event, '[data-card-body]') && Object.assign(event, { isSpecialRedispatchedEvent: true }),
      first,
    )
  }
  // tldraw makes the Canvas unselectable, so a press on it would leave text selected, and Ctrl+C would copy that.
  container.addEventListener(
    'pointerdown',
    (event) =>
      isWithin(event, '[data-card-body], input, [contenteditable]') || getSelection()?.removeAllRanges(),
    first,
  )
  // tldraw tries to cancel every touch, and the browser logs an error for each that cannot be: any start, for which
  // React listens passively, and the end of a drag.
  for (const type of ['touchstart', 'touchend'] as const) {
    container.addEventListener(
      type,
      (event) => {
        const canBeCancelled = type === 'touchend' && event.cancelable
        if (!canBeCancelled && !isWithin(event, '[data-card-body]')) event.stopPropagation()
      },
      { signal: aborter.signal, passive: true },
    )
  }
  // On Linux, the release that ends a pan with the middle button would also paste.
  container.addEventListener(
    'mouseup',
    (event) =>
      event.button === middleButton && !isWithin(event, '[data-card-body]') && event.preventDefault(),
    first,
  )
  // The browser's own double click, since tldraw's is not sent to viewers and is lost when a frame is slow.
  container.addEventListener(
    'dblclick',
    (event) => {
      const point = editor.screenToPage({ x: event.clientX, y: event.clientY })
      if (!isWithin(event, '[data-card-body], button, input')) openCardAt(editor, point)
    },
    first,
  )

  const stopFollowing = react('leave a card that is no longer selected', () => {
    const node = activeNode.get()
    if (node !== undefined && editor.getOnlySelectedShapeId() !== cardId(node)) activeNode.set(undefined)
  })
  return () => {
    aborter.abort()
    stopFollowing()
  }
}

export function isWithin({ target }: Event, selector: string): boolean {
  return target instanceof Element && target.closest(selector) !== null
}

/** False while the keyboard belongs to a card's body, a field, an overlay or a panel. */
export function canvasHasKeyboard(event: Event): boolean {
  const others = 'input, textarea, select, [contenteditable], [role=dialog], [role=menu], aside'
  // A field may have given up the focus on this very key. A clipboard event's target is only the caret's place.
  const cameFromOther = event instanceof KeyboardEvent && isWithin(event, others)
  return activeNode.get() === undefined && !cameFromOther && !document.activeElement?.closest(others)
}
