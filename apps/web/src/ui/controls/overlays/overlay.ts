import type { SyntheticEvent } from 'react'

// Radix watches the document to tell clicks outside from clicks inside, so the native event has to go on.
function hideFromAncestors(event: SyntheticEvent): void {
  event.isPropagationStopped = () => true
}

const stop = (event: SyntheticEvent) => event.stopPropagation()

/** Props that keep an element's pointer events from the Canvas, which would start a drag with them. */
export const isolated = {
  onPointerDown: hideFromAncestors,
  onPointerUp: hideFromAncestors,
  onDoubleClick: hideFromAncestors,
  onTouchStart: hideFromAncestors,
  onTouchEnd: hideFromAncestors,
  onContextMenu: hideFromAncestors,
}

/** React sends a portal's events to the card that opened it, and the Canvas takes shortcuts from the body. */
export const overlayProps = {
  ...isolated,
  onClick: hideFromAncestors,
  onKeyDown: stop,
  onCopy: stop,
  onCut: stop,
  onPaste: stop,
}

/** Outside the Canvas, so that an overlay is neither scaled nor clipped. */
export const overlayRoot = (): HTMLElement | null => globalThis.document?.getElementById('overlays')

/** How near to the window's edges a popover or a menu may come. At the bottom is tldraw's watermark. */
export const edgeRoom = { top: 8, right: 8, bottom: 64, left: 8 }
