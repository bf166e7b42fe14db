// The peer's page: tldraw as it comes, with a plain rectangle for each Node and a bound arrow for each wire.
import 'tldraw/tldraw.css'
import { getAssetUrls } from '@tldraw/assets/selfHosted'
import { createRoot } from 'react-dom/client'
import { createShapeId, type Editor, Tldraw } from 'tldraw'
import type { Camera, Scene } from '../page/scene.ts'

/** Filled in by the bundler. */
declare const scene: Scene

const camera: Camera = JSON.parse(new URLSearchParams(location.search).get('camera') ?? '')

function draw(editor: Editor): void {
  editor.setCamera(camera)
  editor.createShapes(
    scene.nodes.map(({ label, box: { x, y, w, h } }) => ({
      id: createShapeId(label),
      type: 'geo',
      x,
      y,
      props: { w, h, fill: 'solid', dash: 'solid' },
    })),
  )
  const arrows = scene.wires.map(([start, end]) => ({ id: createShapeId(), ends: { start, end } }))
  editor.createShapes(arrows.map(({ id }) => ({ id, type: 'arrow', props: { dash: 'solid' } })))
  editor.createBindings(
    arrows.flatMap(({ id, ends }) =>
      Object.entries(ends).map(([terminal, label]) => ({
        type: 'arrow',
        fromId: id,
        toId: createShapeId(label),
        props: { terminal },
      })),
    ),
  )
}

createRoot(document.body.appendChild(document.createElement('main'))).render(
  <Tldraw assetUrls={getAssetUrls({ baseUrl: '/tldraw' })} onMount={draw} />,
)
