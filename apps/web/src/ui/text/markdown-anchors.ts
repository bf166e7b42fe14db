/** As GitHub makes them, so that one link works there and here. */
export const anchorOf = (heading: string): string =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, '')
    .replaceAll(' ', '-')

/** Scrolls rendered Markdown to a heading or a footnote. False if it has none of that name. */
export function scrollToAnchor(root: Element, anchor: string): boolean {
  const target = anchor === '' ? root.firstElementChild : findAnchor(root, anchor.toLowerCase())
  if (!target) return false
  // Not `scrollIntoView`, which would also scroll the page around a card that is partly out of view.
  let scroller: Element | null = root
  while (scroller && getComputedStyle(scroller).overflowY !== 'auto') scroller = scroller.parentElement
  if (scroller instanceof HTMLElement) {
    const { top, height } = scroller.getBoundingClientRect()
    const zoom = height / scroller.offsetHeight
    scroller.scrollTop += (target.getBoundingClientRect().top - top) / zoom - roomAbove
  }
  return true
}

/** In pixels. */
const roomAbove = 8

/** Headings that repeat are `#steps`, `#steps-1` and so on. */
function findAnchor(root: Element, anchor: string): Element | undefined {
  const seen = new Map<string, number>()
  for (const heading of root.querySelectorAll('h1, h2, h3, h4, h5, h6')) {
    const name = anchorOf(heading.textContent)
    const repeats = seen.get(name) ?? 0
    if (anchor === (repeats === 0 ? name : `${name}-${repeats}`)) return heading
    seen.set(name, repeats + 1)
  }
  return [...root.querySelectorAll('[id]')].find(({ id }) => id.toLowerCase() === anchor)
}

/** Part of a link, as a person would read it. A stray `%` stands for itself. */
export function decodeLink(part: string): string {
  try {
    return decodeURIComponent(part)
  } catch {
    return part
  }
}
