/** Where a Markdown file's front matter is, without its fences. */
export interface FrontMatterPlace {
  /** `yaml`, `toml`, `json`, or whatever else its opening line names. */
  syntax: string
  from: number
  to: number
  /** Where the Markdown starts. Undefined if the front matter is never closed. */
  body?: number
}

const syntaxes: Record<string, string> = { '+++': 'toml', ';;;': 'json' }
const yamlKey = /^[^:]{0,80}:(?!\/\/)/
const tomlKey = /^[\w."-]+[ \t]*=[ \t]*["'[{\dtf]/

/** In text with LF line ends. Between bare `---` lines it must be empty or have a key, since they also draw rules. */
export function findFrontMatter(text: string): FrontMatterPlace | undefined {
  const opening =
    /^(?:[ \t]*\n)*(---|----|\+\+\+|;;;|= yaml =)([a-z]*| +(?:ya?ml|toml|json))(?:[ \t]+#.*)?[ \t]*\n/i.exec(
      text,
    )
  if (!opening) return findJson(text)
  const [{ length: from }, fence = '', written = ''] = opening
  const [named, isRule, rest] = [written.trim().toLowerCase(), fence.startsWith('-'), text.slice(from)]
  const ends = isRule ? `${fence}|---|\\.\\.\\.` : fence.replaceAll('+', '\\+')
  const closing = new RegExp(`^(${ends})[ \\t]*(\\n|$)`, 'm').exec(rest)
  const place = closing
    ? { from, to: from + closing.index, body: from + closing.index + closing[0].length }
    : { from, to: text.length }
  if (named || !isRule) return { syntax: named || (syntaxes[fence] ?? 'yaml'), ...place }
  if (!closing) return /^[\w-]+:(?!\/\/)/.test(rest) ? { syntax: 'yaml', ...place } : undefined
  const lines = rest.slice(0, closing.index).match(/^[ \t]*[^\s#].*/gm) ?? []
  if (tomlKey.test(lines[0] ?? '')) return { syntax: 'toml', ...place }
  return lines.length === 0 || lines.some((line) => yamlKey.test(line))
    ? { syntax: 'yaml', ...place }
    : undefined
}

/** Hugo takes an object at the very start of a file, with no fences. */
function findJson(text: string): FrontMatterPlace | undefined {
  if (!/^\{\s*"[^"\n]*"\s*:/.test(text)) return undefined
  let depth = 0
  for (const { 0: token, index } of text.matchAll(/"(?:[^"\\\n]|\\.)*"|\{|\}[ \t]*\n?/g)) {
    if (token === '{') depth++
    else if (token.startsWith('}') && --depth === 0)
      return { syntax: 'json', from: 0, to: index + 1, body: index + token.length }
  }
  return { syntax: 'json', from: 0, to: text.length }
}

/** The Markdown after the front matter. */
export const bodyOf = (text: string): string => text.slice(findFrontMatter(text)?.body ?? 0)
