// What SQLite says only in the text of its SQL.
export interface Token {
  text: string
  from: number
  to: number
}

const token =
  /(--[^\n]*|\/\*[\s\S]*?(?:\*\/|$))|(?:'[^']*')+|(?:"[^"]*")+|(?:`[^`]*`)+|\[[^\]]*\]|[\w$\u0080-\uffff]+|\S/g

/** Without comments. */
export const tokensOf = (sql: string): Token[] =>
  [...sql.matchAll(token)]
    .filter(([, comment]) => !comment)
    .map(({ 0: text, index }) => ({ text, from: index, to: index + text.length }))

/** Only the words and signs, one space apart, with `?` for whatever is quoted. */
export const outlineOf = (sql: string): string =>
  tokensOf(sql)
    .map(({ text }) => (/^['"`[]/.test(text) ? '?' : text.toLowerCase()))
    .join(' ')

export function unquoted(text: string): string {
  const [quote = ''] = text
  if (quote === '[') return text.slice(1, -1)
  return `'"\``.includes(quote) ? text.slice(1, -1).replaceAll(quote + quote, quote) : text
}

/** A semicolon ends a statement, except in a trigger, which goes on to `; END`. */
export function statementsOf(sql: string): string[] {
  const statements: string[] = []
  let open: Token[] = []
  const textOf = (tokens: Token[]) => tokens.map(({ text }) => text).join(' ')
  for (const each of tokensOf(sql)) {
    const isInTrigger = () =>
      /^(explain (query plan )?)?create (temp(orary)? )?trigger /i.test(textOf(open.slice(0, 7))) &&
      textOf(open.slice(-2)).toLowerCase() !== '; end'
    if (each.text !== ';' || isInTrigger()) open.push(each)
    else {
      if (open[0]) statements.push(sql.slice(open[0].from, each.from))
      open = []
    }
  }
  return open[0] ? [...statements, sql.slice(open[0].from)] : statements
}

/** Each token with the number of brackets around it. */
function withDepths(sql: string): (Token & { depth: number })[] {
  let depth = 0
  return tokensOf(sql).map((each) => ({
    ...each,
    depth: each.text === '(' ? depth++ : each.text === ')' ? --depth : depth,
  }))
}

/** A computed column's expression, with its brackets, from its table's `CREATE TABLE`. */
export function expressionOf(table: string, column: string): string {
  const tokens = withDepths(table)
  const name = tokens.findIndex(
    ({ text, depth }, at) =>
      depth === 1 && unquoted(text) === column && /^[(,]$/.test(tokens[at - 1]?.text ?? ''),
  )
  const as = tokens.findIndex(({ text, depth }, at) => at > name && depth === 1 && /^as$/i.test(text))
  const [open, close] = tokens.slice(as + 1).filter(({ depth }) => depth === 1)
  return table.slice(open?.from, close?.to)
}

/** A partial index's condition, from its `CREATE INDEX`. */
export function conditionOf(index: string): string {
  const where = withDepths(index).find(({ text, depth }) => depth === 0 && /^where$/i.test(text))
  return index.slice(where?.to).trim()
}
