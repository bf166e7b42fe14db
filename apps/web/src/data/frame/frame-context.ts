import type { NodeId } from '@wireroom/graph'
import { createContext, use } from 'react'
import { Cell } from '../../ui/state/cell.ts'
import { useCell } from '../../ui/state/use-cell.ts'
import type { Template } from '../templates/templates.ts'
import type { CanvasHandle } from './canvas-handle.ts'

/** What surrounds the Canvas, for the parts of the page that move around in it. */
export interface FrameControls {
  /** Undefined until the Canvas has loaded. */
  canvas: CanvasHandle | undefined
  /** The title of the side panel that is open. */
  panel: string | undefined
  setPanel(title: string | undefined): void
  openPalette(): void
  openTemplate(template: Template): void
  /** Jumps to a Node. On a phone, the panel that hides the Canvas closes. */
  showNode: CanvasHandle['showNode']
}

export const FrameContext = createContext<FrameControls | undefined>(undefined)

export function useFrame(): FrameControls {
  const frame = use(FrameContext)
  if (!frame) throw new Error('This component needs the Frame around it.')
  return frame
}

const noSelection = new Cell<NodeId | undefined>(undefined)

/** The Node that is selected by itself. */
export function useSelectedNode(): NodeId | undefined {
  return useCell(useFrame().canvas?.selection ?? noSelection)
}

export const isPhone = (): boolean => matchMedia('(max-width: 720px)').matches
