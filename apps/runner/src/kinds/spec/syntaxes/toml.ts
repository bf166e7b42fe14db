import { parse, stringify, type TomlError } from 'smol-toml'
import { Document, isMap } from 'yaml'
import { type Matter, ownKey, plainOf, titleNameIn, type Unreadable } from './syntax.ts'

const string = String.raw`"""(?:\\[\s\S]|[^\\])*?"{3,5}|\x27{3}[\s\S]*?\x27{3,5}|"(?:\\.|[^"\\\n])*"|'[^'\n]*'`
/** Strings and comments are matched so that what they hold is passed over. */
const parts = new RegExp(
  String.raw`^[ \t]*(?:\[+[ \t]*["']?(?<table>[\w-]+)[\w ."'-]*\]+[ \t]*(?:#.*)?$|["']?(?<key>[Tt]itle)["']?[ \t]*=[ \t]*(?<title>${string}))|${string}|#.*`,
  'dgm',
)

export function parseToml(source: string): Matter | Unreadable {
  let data: Matter['data']
  try {
    data = parse(source, { integersAsBigInt: 'asNeeded' })
  } catch (error) {
    const { message, line } = error as TomlError
    return { problem: message.split('\n')[0] ?? '', line }
  }
  const found = [...source.matchAll(parts)]
  // A line of a nested list can look like a table's heading, but names no key.
  const tables = found.filter(({ groups }) => groups?.table && Object.hasOwn(data, groups.table))
  const name = titleNameIn(Object.keys(data))
  const [from, to = 0] =
    found.find(
      ({ groups, index }) => groups?.title && groups.key === name && index < (tables[0]?.index ?? Infinity),
    )?.indices?.groups?.title ?? []
  const own = new Document().createNode(data[ownKey])

  return {
    data,
    own: isMap(own) ? own : undefined,
    title: from === undefined ? undefined : { from, to },
    withOwn(value) {
      let lines = stringify({ [ownKey]: plainOf(value) })
      let result = source.slice(0, tables[0]?.index)
      for (const [at, { groups, index }] of tables.entries()) {
        const table = source.slice(index, tables[at + 1]?.index)
        if (groups?.table !== ownKey) result += table
        else {
          // The comments after a table's last key are about the next.
          const after = table.split(/^/m)
          const rest = after.slice(after.findLastIndex((line) => /^\s*[^\s#]/.test(line)) + 1).join('')
          result += lines + (rest.trim() || tables[at + 1]?.groups?.table !== ownKey ? rest : '')
          lines = ''
        }
      }
      return result + lines
    },
  }
}
