// Leads from a point in rendered Markdown back to its place in the source.

/** As much of an HTML syntax tree as is needed here. */
interface TreeNode {
  type: string
  tagName?: string
  properties?: object
  children?: TreeNode[]
  position?: { start: { offset?: number } }
}

/** A rehype plugin that wraps each run of text in a span, which says where in the source it starts. */
export const markSourceOffsets = (): typeof wrapTexts => wrapTexts

function wrapTexts(parent: TreeNode): void {
  parent.children &&= parent.children.map((child) => {
    wrapTexts(child)
    // The text of a code block has no position of its own.
    const { position } = parent.tagName === 'code' ? parent : child
    if (!position || (child.type !== 'text' && child.type !== 'raw')) return child
    const properties = { dataOffset: position.start.offset }
    return { type: 'element', tagName: 'span', properties, children: [child] }
  })
}

/** Where in `source` the character at a point of the screen comes from. Below the text, that is its end. */
export function sourceOffsetAt(root: Element, source: string, x: number, y: number): number {
  const runs = [...root.querySelectorAll<HTMLElement>('[data-offset]')]
  const bottom = runs.at(-1)?.getBoundingClientRect().bottom ?? 0
  const caret = y <= bottom ? caretAt(x, y) : undefined
  if (!caret) return source.length
  const run = runs.find((each) => caret.comparePoint(each, each.childNodes.length) >= 0)
  if (!run) return source.length
  const shown = run.contains(caret.startContainer) ? run.textContent.slice(0, caret.startOffset) : ''
  const start = Number(run.dataset.offset)
  const opening = run.closest('pre') ? /^(```|~~~).*\n/ : run.closest('code') ? /^`+/ : /^/
  return skipShown(source, start + (opening.exec(source.slice(start))?.[0].length ?? 0), shown)
}

/** Passes over `shown` in the source, where escapes, indents and quote marks may lie between its characters. */
function skipShown(source: string, start: number, shown: string): number {
  let offset = start
  for (const character of shown) {
    const entity = /^&#?\w+;/.exec(source.slice(offset, offset + 32))?.[0]
    if (entity && !shown.includes(entity)) offset += entity.length
    else offset = Math.max(offset, source.indexOf(character, offset)) + character.length
  }
  return Math.min(offset, source.length)
}

/** Safari has only the older of the two functions, and Firefox only the newer. */
function caretAt(x: number, y: number): Range | undefined {
  if (!document.caretPositionFromPoint) return document.caretRangeFromPoint(x, y) ?? undefined
  const position = document.caretPositionFromPoint(x, y)
  if (!position) return undefined
  const range = new Range()
  range.setStart(position.offsetNode, position.offset)
  return range
}
