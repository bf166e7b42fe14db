// A read-only session keeps a query from changing a table. It does not keep it from the server's files, and
// statements such as `SET STATEMENT`, `ANALYZE` and `KILL` get past it altogether.

const lineComment = String.raw`(?:#|--[\0- \x7f])[^\n]*(?:\n|$)`
const blockComment = String.raw`/\*(?!M?!)(?:[^*]|\*(?!/))*(?:\*/|$)`
const queryStart = new RegExp(
  String.raw`^(?:[\s(]|${lineComment}|${blockComment})*(?:select|with|values|table|show|explain|describe|desc)\b`,
  'i',
)
const textOrComment = new RegExp(`"[^"]*"|\`[^\`]*\`|('[^']*'|${lineComment}|${blockComment})`, 'g')
/** What these mean depends on `sql_mode`, or on the server's version. */
const unsure = /[\\[]|\/\*(M?!|\+)/i

export const isQuery = (sql: string): boolean => queryStart.test(sql)

/** The word with which the SQL may be reaching a file. When in doubt, the words in its strings count too. */
export function findFileAccess(sql: string): string | undefined {
  const code = unsure.test(sql) ? sql : sql.replace(textOrComment, (all, skipped) => (skipped ? ' ' : all))
  return /(?<![a-z_])(outfile|dumpfile|load_file)\b/i.exec(code)?.[0].toUpperCase()
}

/** False when in doubt, and the server then refuses it as a mistake. */
export const holdsSeveral = (sql: string): boolean =>
  !unsure.test(sql) && /;\s*[^\s;]/.test(sql.replace(textOrComment, ' '))
