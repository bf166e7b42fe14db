// A page's text as people see it. `innerText` alone stops at each shadow root and frame.
import type { ElementHandle, Frame } from 'playwright-core'
import { within } from '../../platform/system/within.ts'

/** What is used of a DOM node. The runner is compiled without the browser's types. */
interface PageNode {
  nodeType: number
  localName?: string
  nodeValue: string | null
  innerText?: string
  childNodes: Iterable<PageNode>
  shadowRoot?: PageNode | null
  assignedNodes?(options: { flatten: boolean }): PageNode[]
}
declare const document: PageNode & { body: PageNode | null; documentElement: PageNode }
declare function getComputedStyle(node: PageNode): Record<'display' | 'visibility' | 'whiteSpace', string>

/** Runs in the page, so it can use nothing from outside. It gives text, and each frame's element in its place. */
function piecesOfDocument(): (string | PageNode)[] {
  const pieces: (string | PageNode)[] = []
  const frames = ['iframe', 'frame', 'object', 'embed']
  const plainness = new Map<PageNode, boolean>()
  const walker = {
    isPlain(node: PageNode): boolean {
      const isSpecial = node.shadowRoot || node.assignedNodes || frames.includes(node.localName ?? '')
      const isPlain = plainness.get(node) ?? (!isSpecial && [...node.childNodes].every(walker.isPlain))
      plainness.set(node, isPlain)
      return isPlain
    },
    visit(node: PageNode): void {
      const { display, visibility, whiteSpace } = getComputedStyle(node)
      if (display === 'none' || node.localName === 'noscript') return
      // biome-ignore lint/performance/useDomNodeTextContent: the text as it is shown is what is wanted
      const { innerText } = walker.isPlain(node) ? node : { innerText: undefined }
      const edge = node.localName === 'br' || !/^(inline|contents|table-cell)/.test(display) ? '\r' : ''
      pieces.push(edge)
      if (frames.includes(node.localName ?? '')) pieces.push(visibility === 'visible' ? node : '')
      else if (innerText !== undefined) pieces.push(innerText)
      else {
        const isFolded = node.localName === 'details' && !(node as { open?: boolean }).open
        for (const child of node.assignedNodes?.({ flatten: true }) ?? (node.shadowRoot ?? node).childNodes) {
          if (isFolded && child.localName !== 'summary') continue
          const text = child.nodeType === 3 && visibility === 'visible' ? (child.nodeValue ?? '') : ''
          if (child.nodeType === 1) walker.visit(child)
          else pieces.push(whiteSpace.startsWith('pre') ? text : text.replace(/\s+/g, ' '))
        }
      }
      pieces.push(display === 'table-cell' ? '\t' : edge)
    },
  }
  walker.visit(document.body ?? document.documentElement)
  // Joined here, since each piece costs a round trip.
  const joined: (string | PageNode)[] = ['']
  for (const piece of pieces) {
    if (typeof piece === 'string') joined.push(`${joined.pop()}${piece}`)
    else joined.push(piece, '')
  }
  return joined
}

/** How long a frame has to answer. One that is loaded lazily never does. */
const frameSeconds = 3

export async function textOf(frame: Frame): Promise<string> {
  const list = await frame.evaluateHandle(piecesOfDocument)
  const pieces = [...(await list.getProperties()).values()]
  const texts = await Promise.all(
    pieces.map(async (piece) => {
      const element = piece.asElement() as ElementHandle | null
      if (!element) return piece.jsonValue()
      const inner = await element.contentFrame()
      // A frame may go away while it is read.
      return `\r${
        (inner &&
          (await within(
            frameSeconds,
            textOf(inner).catch(() => ''),
          ))) ??
        ''
      }\r`
    }),
  )
  await Promise.all([list, ...pieces].map((handle) => handle.dispose()))
  // A carriage return stands for the edge of a block, and edges that meet make one line break.
  return texts
    .join('')
    .split('\r')
    .filter((block) => block.trim())
    .map((block) => block.replace(/^ (?! )|[ \t]$/g, ''))
    .join('\n')
}
