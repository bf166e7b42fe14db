import { useRef } from 'react'
import { useEditor, useQuickReactor } from 'tldraw'
import styles from './overlays.module.css'

/** In screen pixels: the dots are between this and twice this apart. */
const spacing = 20

export function Background() {
  const editor = useEditor()
  const ref = useRef<HTMLDivElement>(null)
  useQuickReactor('move the dots', () => {
    const { x, y, z } = editor.getCamera()
    const step = (spacing * z) / 2 ** Math.floor(Math.log2(z))
    if (!ref.current) return
    // A transform, so that panning paints nothing again.
    ref.current.style.translate = `${(x * z) % step}px ${(y * z) % step}px`
    ref.current.style.backgroundSize = `${step}px ${step}px`
  }, [editor])
  return (
    <div className={styles.ground}>
      <div ref={ref} className={styles.dots} />
    </div>
  )
}
