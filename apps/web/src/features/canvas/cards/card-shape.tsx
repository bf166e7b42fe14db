import type { ReactNode } from 'react'
import { BaseBoxShapeUtil, resizeBox, T, type TLResizeInfo } from 'tldraw'

import type { CardShape } from '../projection/shapes.ts'

import { Card } from './card.tsx'

const sizes = { minWidth: 220, minHeight: 120, maxWidth: 20_000, maxHeight: 20_000 }

export class CardUtil extends BaseBoxShapeUtil<CardShape> {
  static override type = 'card'
  static override props = { node: T.string, w: T.positiveNumber, h: T.positiveNumber }

  getDefaultProps(): { node: string; w: number; h: number } {
    return { node: '', w: sizes.minWidth, h: sizes.minHeight }
  }

  /** An arrow that stuck to two cards would look like access, and give none. */
  override canBind(): boolean {
    return false
  }

  override onResize(shape: CardShape, info: TLResizeInfo<CardShape>): CardShape {
    return resizeBox(shape, info, sizes)
  }

  /** Without an answer, tldraw would start a text on top of the card. */
  override onDoubleClick({ id, type }: CardShape): Pick<CardShape, 'id' | 'type'> {
    return { id, type }
  }

  component({ props }: CardShape): ReactNode {
    return <Card id={props.node} />
  }

  indicator({ props }: CardShape): ReactNode {
    return <rect width={props.w} height={props.h} rx={10} />
  }
}
