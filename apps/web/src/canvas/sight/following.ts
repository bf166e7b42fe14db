import { type Editor, react, throttle, Vec } from 'tldraw'
import { z } from 'zod'
import type { Workspace } from '../../document/workspace.ts'
import { followedPage } from '../../navigation/state.ts'

const viewIntervalMs = 50

/** Presence is whatever another page sent. */
const sharedView = z.object({
  x: z.number(),
  y: z.number(),
  w: z.number().positive(),
  h: z.number().positive(),
})

/** Tells the others what this person sees, and keeps the camera on the followed page until it is moved here. */
export function shareView(editor: Editor, { awareness, replica }: Workspace): () => void {
  let steering = false
  let steeredTo = editor.getCamera()
  let copied: string | undefined

  const publish = throttle(() => {
    if (followedPage.get() !== undefined) return
    const { x, y, w, h } = editor.getViewportPageBounds()
    awareness.setLocalStateField('view', { x, y, w, h })
  }, viewIntervalMs)

  function steer() {
    const client = followedPage.get()
    if (client === undefined) return
    const leader = replica.visitors.get().find((visitor) => visitor.client === client)
    if (!leader) return followedPage.set(undefined)
    const view = sharedView.safeParse(leader.view).data
    if (!view || JSON.stringify(view) === copied) return
    copied = JSON.stringify(view)
    steering = true
    editor.stopCameraAnimation().zoomToBounds(view, { inset: 0 })
    steeredTo = editor.getCamera()
    steering = false
    // Passed on as it came. Two screens that each fitted the other's would zoom out for ever.
    awareness.setLocalStateField('view', view)
  }

  const stops = [
    replica.visitors.subscribe(steer),
    followedPage.subscribe(() => {
      copied = undefined
      steer()
      publish()
    }),
    react('share the view', () => {
      const camera = editor.getCamera()
      editor.getViewportScreenBounds()
      const moved = !Vec.Equals(camera, steeredTo) || camera.z !== steeredTo.z
      if (moved && !steering) followedPage.set(undefined)
      publish()
    }),
  ]
  return () => {
    for (const stop of stops) stop()
    publish.cancel()
    followedPage.set(undefined)
  }
}
