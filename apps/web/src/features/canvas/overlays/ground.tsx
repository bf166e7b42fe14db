import type { CSSProperties, ReactNode } from 'react'
import { useEditor, useValue } from 'tldraw'
import styles from './ground.module.css'

/** In screen pixels: the dots are between this and twice this apart. */
const spacing = 20

/** In dots. The ground reaches at least this far from the middle of the view, and follows it in such strides. */
const stride = 256

/** The dotted ground. It lies in the cards' own layer, and so slides with them. */
export function Ground(): ReactNode {
  const editor = useEditor()
  const zoom = useValue('zoom', () => editor.getZoomLevel(), [editor])
  const step = spacing / 2 ** Math.floor(Math.log2(zoom))
  const reach = stride * step
  const edge = (axis: 'x' | 'y'): number =>
    (Math.floor(editor.getViewportPageBounds().center[axis] / reach) - 1) * reach
  const left = useValue('left', () => edge('x'), [editor, reach])
  const top = useValue('top', () => edge('y'), [editor, reach])
  const style = { left, top, width: 3 * reach, '--step': `${step}px`, '--pixel': `${1 / zoom}px` }
  return <div className={styles.ground} style={style as CSSProperties} />
}
