// tldraw pans by a plain transform, for which Chromium paints every card in view again at each frame.
// A translation with some depth, in whole device pixels, lets it slide what it has painted. `will-change`
// would too, but it paints up to sixteen times the pixels when zoomed out, and blurs when zoomed in.
import { type Editor, react, tlenv } from 'tldraw'

/** Places the layers in tldraw's stead, whose own transform `tldraw.css` switches off. */
export function slideLayers(editor: Editor): () => void {
  const layers = editor.getContainer().querySelectorAll<HTMLElement>('.tl-html-layer')
  // The other engines treat depth differently, and have not been measured.
  const slides = !(tlenv.isSafari || tlenv.isIos || tlenv.isFirefox)
  let lastZoom = 0
  return react('slide the layers', () => {
    const { x, y, z } = editor.getCamera()
    // A zoom paints everything anyway, and a sliding layer would paint a margin around the view too.
    const pans = z === lastZoom
    lastZoom = z
    const whole = (offset: number): number => Math.round(offset * z * devicePixelRatio) / devicePixelRatio
    for (const { style, classList } of layers) {
      const depth = slides && pans && classList.contains('tl-shapes') ? 1 : 0
      style.translate = `${whole(x)}px ${whole(y)}px ${depth}px`
      style.scale = `${z}`
    }
  })
}
