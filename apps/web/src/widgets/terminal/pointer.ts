/**
 * xterm takes a pointer's distance from the screen's corner as unscaled pixels. Under the Canvas's zoom that
 * picks the wrong cell, so the events that it reads are corrected before it sees them.
 */
export function correctPointer(root: HTMLElement, screen: HTMLElement, signal: AbortSignal): void {
  let dragging = false
  const correct = (event: MouseEvent) => {
    const inside = event.target instanceof Node && root.contains(event.target)
    if (event.type === 'mousedown') dragging = inside
    if (!inside && !dragging) return
    if (event.type === 'mouseup') dragging = false

    const { left, top, width } = screen.getBoundingClientRect()
    const scale = width / screen.offsetWidth
    Object.defineProperties(event, {
      clientX: { value: left + (event.clientX - left) / scale },
      clientY: { value: top + (event.clientY - top) / scale },
    })
  }
  for (const type of ['mousedown', 'mousemove', 'mouseup', 'contextmenu', 'auxclick'] as const) {
    addEventListener(type, correct, { capture: true, signal })
  }
  root.addEventListener('wheel', correct, { capture: true, passive: true, signal })
}
