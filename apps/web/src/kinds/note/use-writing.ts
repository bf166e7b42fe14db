import type { Extension } from '@codemirror/state'
import { ViewPlugin } from '@codemirror/view'
import { type ComponentProps, useState } from 'react'
import { sourceOffsetAt } from '../../ui/text/markdown-source.ts'

/** Where a click put the caret, and what keeps that line under the pointer. */
interface Caret {
  offset: number
  scroll: Extension
}

interface Writing {
  /** Whether the note shows its source. */
  writing: boolean
  /** Undefined for a note that was entered by keyboard. */
  caret?: Caret
  /** For the element around the rendered text. */
  previewProps: ComponentProps<'div'>
}

/**
 * A press enters a note, but only a whole click opens its source. Until then the rendered text stays, so that a
 * person can follow a link, select some text or scroll with a finger.
 */
export function useWriting(entered: boolean, source: string): Writing {
  const [state, setState] = useState<'reading' | Caret>()
  if (!entered && state) setState(undefined)
  const read = () => setState('reading')
  return {
    writing: entered && state !== 'reading',
    caret: state === 'reading' ? undefined : state,
    previewProps: {
      onPointerDownCapture: read,
      onFocusCapture: read,
      onClick({ target, currentTarget, clientX, clientY }) {
        const onLink = target instanceof Element && target.closest('a')
        const selection = getSelection()
        if (onLink || (selection?.toString() && currentTarget.contains(selection.anchorNode))) return
        const offset = sourceOffsetAt(currentTarget, source, clientX, clientY)
        setState({ offset, scroll: scrollCaretTo(clientY) })
      },
    },
  }
}

function scrollCaretTo(screenY: number): Extension {
  return ViewPlugin.define((view) => {
    view.requestMeasure({
      read: () => view.coordsAtPos(view.state.selection.main.head),
      write(caret) {
        if (caret) view.scrollDOM.scrollTop += ((caret.top + caret.bottom) / 2 - screenY) / view.scaleY
      },
    })
    return {}
  })
}
