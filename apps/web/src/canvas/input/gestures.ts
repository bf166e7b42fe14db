import type { Bridge } from '../projection/bridge.ts'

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
  return () => aborter.abort()
}

export function isWithin({ target }: Event, selector: string): boolean {
  return target instanceof Element && target.closest(selector) !== null
}

/** False for keys and clipboard events that belong to a field, a card's body, an overlay or a panel. */
export function isForCanvas(event: Event): boolean {
  const fields = 'input, textarea, select, [contenteditable]'
  return !isWithin(event, `${fields}, [data-card-body], [role=dialog], [role=menu], aside`)
}
