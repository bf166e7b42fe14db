// YAML, and so JSON too.
import { Document, isCollection, isMap, isNode, isScalar, type Pair, parseDocument, type YAMLMap } from 'yaml'
import { type Matter, ownKey, plainOf, titleNameIn, type Unreadable } from './syntax.ts'

/** Every scalar is read as text, so that a commit such as 1234e56 is not taken for a number. */
const options = { schema: 'failsafe', logLevel: 'silent' } as const

const rangeOf = (node: unknown) => (isNode(node) ? (node.range ?? undefined) : undefined)
const pairOf = (root: YAMLMap | undefined, name: string | undefined) =>
  root?.items.find(({ key }) => isScalar(key) && key.value === name)

export function parseYaml(source: string): Matter | Unreadable {
  const document = parseDocument(source, { ...options, prettyErrors: false })
  const [error] = document.errors
  if (error) return { problem: error.message, line: source.slice(0, error.pos[0]).split('\n').length }
  const root = document.contents ?? undefined
  if (root && !isMap(root)) return { problem: 'it is not a set of keys and values' }
  const own = pairOf(root, ownKey)
  const title = pairOf(root, titleNameIn(root?.items.map(({ key }) => String(key)) ?? []))?.value
  const [from, end] = (!isCollection(title) && rangeOf(title)) || []
  try {
    return {
      data: document.toJS() ?? {},
      own: isMap(own?.value) ? own.value : undefined,
      title: from === undefined ? undefined : { from, to: from + source.slice(from, end).trimEnd().length },
      withOwn: (value) => (root?.flow ? inBraces(source, root, own, value) : inLines(source, own, value)),
    }
  } catch (error) {
    return { problem: (error as Error).message }
  }
}

/** Replaces the lines of the key, or adds them last. */
function inLines(source: string, old: Pair | undefined, own: YAMLMap): string {
  // A comment after the key's last line is outside the lines that are replaced.
  own.comment = undefined
  const lines = new Document({ [ownKey]: own }, options).toString({ lineWidth: 0, verifyAliasOrder: false })
  const [start, end] = [old?.key, old?.value ?? old?.key].map(rangeOf)
  const from = start ? source.lastIndexOf('\n', start[0]) + 1 : source.length
  const to = end ? source.indexOf('\n', end[1] - 1) + 1 : source.length
  const indent = /^( *)[^\s#]/m.exec(source)?.[1] ?? ''
  return source.slice(0, from) + lines.replace(/^(?=.)/gm, indent) + source.slice(to)
}

/** Written as JSON, and added first, where no other line needs a comma for it. */
function inBraces(source: string, root: YAMLMap, old: Pair | undefined, own: YAMLMap): string {
  const json = JSON.stringify(plainOf(own))
  const [from, to] = rangeOf(old?.value) ?? []
  if (from !== undefined) return source.slice(0, from) + json + source.slice(to)
  const inside = (rangeOf(root)?.[0] ?? 0) + 1
  const space = /^\s*/.exec(source.slice(inside))?.[0]
  return `${source.slice(0, inside)}${space}"${ownKey}": ${json}${root.items.length > 0 ? ',' : ''}${source.slice(inside)}`
}
