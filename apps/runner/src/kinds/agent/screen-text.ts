/** Box-drawing characters and block elements, of which CLIs make borders, rules and logos. */
const drawing = /[\u2500-\u259f]/g

/** A screen's words without its drawing and layout, which only line up at the terminal's own width. */
export function wordsOn(screen: string): string {
  const lines = screen.split('\n').map((line) => line.replace(drawing, ' ').trim().replace(/ {3,}/g, '  '))
  return lines
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim()
}
