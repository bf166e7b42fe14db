import type { Terminal } from '@xterm/headless'

/** Leaves the alternate screen, and turns off whatever a program that was killed left on. */
export const plainModes = '\x1b[?1047l\x1b[?1000l\x1b[?1006l\x1b[0 q\x1b[!p'

const cursorShown = 25
const sgrMouse = 1006

/** Follows the modes that xterm's serializer leaves out. Returns a function that gives their sequences. */
export function followModes(terminal: Terminal): () => string {
  const { parser } = terminal
  const modes = new Map<string | number, string>()
  const watch = (id: Parameters<typeof parser.registerCsiHandler>[0], see: (params: unknown[]) => void) =>
    parser.registerCsiHandler(id, (params) => {
      see(params)
      return false
    })

  for (const final of ['h', 'l']) {
    watch({ prefix: '?', final }, (params) => {
      for (const mode of [cursorShown, sgrMouse]) {
        if (params.includes(mode)) modes.set(mode, `\x1b[?${mode}${final}`)
      }
      if (params.includes(1049) || params.includes(1047)) modes.delete('margins')
    })
  }
  watch({ intermediates: ' ', final: 'q' }, ([style]) => modes.set('cursor', `\x1b[${style} q`))
  // Setting the margins moves the cursor, so it is saved around that.
  watch({ final: 'r' }, (params) => modes.set('margins', `\x1b7\x1b[${params.join(';')}r\x1b8`))
  watch({ intermediates: '!', final: 'p' }, () => {
    for (const name of [cursorShown, 'margins']) modes.delete(name)
  })
  parser.registerEscHandler({ final: 'c' }, () => {
    modes.clear()
    return false
  })
  terminal.onResize(() => modes.delete('margins'))
  return () => [...modes.values()].join('')
}
