import { ArrowUpRight, Circle, Eraser, Frame, Hand, MousePointer2, Pencil, Square, Type } from 'lucide-react'
import { type Editor, GeoShapeGeoStyle, type TLDefaultColorStyle } from 'tldraw'

/** In the toolbar's order. A tool with `geo` is tldraw's one shape tool, set to that outline. */
export const tools = [
  { id: 'select', label: 'Select', key: 'v', icon: MousePointer2 },
  { id: 'hand', label: 'Pan', key: 'h', icon: Hand },
  { id: 'draw', label: 'Draw', key: 'd', icon: Pencil },
  { id: 'text', label: 'Text', key: 't', icon: Type },
  { id: 'arrow', label: 'Arrow', key: 'a', icon: ArrowUpRight },
  { id: 'geo', geo: 'rectangle', label: 'Rectangle', key: 'r', icon: Square },
  { id: 'geo', geo: 'ellipse', label: 'Ellipse', key: 'o', icon: Circle },
  { id: 'frame', label: 'Frame', key: 'f', icon: Frame },
  { id: 'eraser', label: 'Eraser', key: 'e', icon: Eraser },
] as const

export type Tool = (typeof tools)[number]

/** No amber, which means that a person is needed. */
export const inks = {
  black: 'Default',
  grey: 'Grey',
  blue: 'Blue',
  green: 'Green',
  violet: 'Violet',
  red: 'Red',
} satisfies Partial<Record<TLDefaultColorStyle, string>>

export function pickTool(editor: Editor, tool: Tool): void {
  if (editor.getIsReadonly()) return
  if ('geo' in tool) editor.setStyleForNextShapes(GeoShapeGeoStyle, tool.geo)
  editor.setCurrentTool(tool.id).getContainer().focus()
}

export function currentTool(editor: Editor): Tool {
  const [id, geo] = [
    editor.getCurrentToolId(),
    editor.getInstanceState().stylesForNextShape[GeoShapeGeoStyle.id],
  ]
  return tools.find((tool) => tool.id === id && (!('geo' in tool) || tool.geo === geo)) ?? tools[0]
}
