const escapes: Record<string, string> = { a: '\x07', b: '\b', t: '\t', n: '\n', v: '\v', f: '\f', r: '\r' }

/** git writes a name with a quote, a backslash or a control character as C writes a string. */
function unquoted(name: string): string {
  if (!name.startsWith('"')) return name
  return name
    .slice(1, -1)
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (escapes[code] ?? code),
    )
}

function nameOf(title: string, head: string[]): string {
  const moved = head.map((line) => /^(?:rename|copy) to (.*)/.exec(line)?.[1]).find(Boolean)
  // Any other title is one name twice, or once for a conflict.
  const [, quote = '', name = title] = /^("?)a\/(.*) \1b\/\2$/.exec(title) ?? []
  return unquoted(moved ?? quote + name)
}

/** A diff's files, each with its name and without the lines that only git needs. */
export function filesOf(diff: string): { name: string; body: string }[] {
  return diff
    .split(/^diff --(?:git|cc) /m)
    .slice(1)
    .map((part) => {
      const hunks = part.search(/^@@/m)
      const [title = '', ...head] = part.slice(0, hunks < 0 ? undefined : hunks).split('\n')
      const notes = head.filter((line) => /^(rename from|(old|new) mode|deleted file|Binary)/.test(line))
      return {
        name: nameOf(title, head),
        body: [...notes, ...(hunks < 0 ? [] : [part.slice(hunks)])].join('\n'),
      }
    })
}
