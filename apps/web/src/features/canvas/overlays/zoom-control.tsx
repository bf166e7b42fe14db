import { Maximize2, Minus, Plus, Scan } from 'lucide-react'
import type { ReactNode } from 'react'
import { type Editor, useValue } from 'tldraw'
import { Button, IconButton, Tooltip } from '../../../ui/controls/index.ts'
import { maximise, zoom, zoomToFit } from '../camera.ts'
import { selectedNode } from '../state.ts'
import styles from './overlays.module.css'

export function ZoomControl({ editor }: { editor: Editor }): ReactNode {
  const percent = useValue('zoom', () => Math.round(editor.getZoomLevel() * 100), [editor])
  return (
    <div className={styles.zoom}>
      <IconButton icon={Minus} label="Zoom out" shortcut="−" onClick={() => zoom(editor, 'zoomOut')} />
      <Tooltip content="Zoom to 100%" shortcut="Shift+0">
        <Button
          variant="ghost"
          aria-label={`Zoom to 100%, now ${percent}%`}
          onClick={() => zoom(editor, 'resetZoom')}
        >
          {percent}%
        </Button>
      </Tooltip>
      <IconButton icon={Plus} label="Zoom in" shortcut="+" onClick={() => zoom(editor, 'zoomIn')} />
      <IconButton icon={Scan} label="Zoom to fit" shortcut="Shift+1" onClick={() => zoomToFit(editor)} />
    </div>
  )
}

/** On a phone, where a card that fits the screen is too small to read, and its menu too small to tap. */
export function MaximiseButton({ editor }: { editor: Editor }): ReactNode {
  const node = useValue('selected Node', () => selectedNode(editor), [editor])
  if (node === undefined) return null
  return (
    <Button
      variant="ghost"
      size="lg"
      icon={Maximize2}
      className={styles.maximise}
      onClick={() => maximise(editor, node)}
    >
      Maximise
    </Button>
  )
}
