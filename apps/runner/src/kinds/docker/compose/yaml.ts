import { type Refusal, refuse } from '@wireroom/rules'
import { type Document, isAlias, isMap, isScalar, isSeq, parseAllDocuments, visit } from 'yaml'

/** Parsers disagree on whether these end a line, and so on what is a comment. */
const ambiguous = /[\0\u0085\u2028\u2029]|\r(?!\n)/
const plainTag = /^(!reset|!override|tag:yaml\.org,2002:(str|int|float|bool|null|map|seq|merge))$/

/** Compose lets some of these pass, so the way to mend them is said. */
const hints: Record<string, string> = {
  BAD_INDENT: 'check its indentation: a list that goes on over several lines lies deeper than its key',
  MISSING_CHAR: 'close each quote, indent its further lines deeper than its key, and put a space before a #',
}

/** Refuses whatever Compose might read differently. No refusal quotes the text. */
export function parseStrictly(text: string, name: string): Document[] | Refusal {
  const invalid = (problem: string) => refuse('invalid', `${name} ${problem}.`)
  if (ambiguous.test(text)) return invalid('is not plain UTF-8 text with ordinary line breaks')
  const documents = [...parseAllDocuments(text, { uniqueKeys: false, logLevel: 'silent' })]
  for (const document of documents) {
    const [error] = document.errors
    if (error)
      return invalid(
        `is not valid YAML at line ${error.linePos?.[0].line} (${hints[error.code] ?? error.code})`,
      )
    let hasOddTag = false
    visit(document, {
      Node(_, { tag }) {
        hasOddTag ||= tag !== undefined && !plainTag.test(tag)
      },
    })
    if (hasOddTag) return invalid('has a YAML tag other than !reset and !override')
  }
  return documents
}

/**
 * Each text in a document, with the keys that lead to it. Lists and merge keys add no key, and a repeated key counts
 * each time, so this holds all that any reading of the document could.
 */
export function textsIn(document: Document): { keys: string[]; text: string }[] | undefined {
  const found: { keys: string[]; text: string }[] = []
  const targets = new Map<unknown, unknown>()
  // Aliases can repeat each other without end.
  let stepsLeft = 200_000
  function resolved(node: unknown): unknown {
    if (isAlias(node) && !targets.has(node)) targets.set(node, node.resolve(document))
    return targets.get(node) ?? node
  }
  function walk(written: unknown, keys: string[], depth: number): void {
    if (depth > 100) stepsLeft = 0
    if (--stepsLeft < 0) return
    const node = resolved(written)
    if (isScalar(node) && node.value !== null) found.push({ keys, text: node.source ?? String(node.value) })
    if (isSeq(node)) for (const item of node.items) walk(item, keys, depth + 1)
    if (!isMap(node)) return
    for (const { key, value } of node.items) {
      const name = resolved(key)
      const text = isScalar(name) ? (name.source ?? '') : ''
      walk(value, text === '<<' ? keys : [...keys, text], depth + 1)
    }
  }
  walk(document.contents, [], 0)
  return stepsLeft < 0 ? undefined : found
}
