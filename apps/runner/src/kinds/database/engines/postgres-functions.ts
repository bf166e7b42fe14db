// A read-only transaction does not bind a function written in C, which can read files, end sessions or connect
// elsewhere. The server knows which of its functions may have effects, and a read may name none of those.

/** Volatile only because they answer differently each time. */
const harmless = [
  'random(_normal)?',
  'array_(sample|shuffle)',
  'normal_rand',
  'gen_random_(uuid|bytes)',
  'uuid(v[47]|_generate_.*)',
  'clock_timestamp',
  'timeofday',
  'pg_sleep.*',
  'pg_.*_size',
  'pg_partition_(tree|ancestors)',
  'pg_(blocking_pids|is_in_recovery|lock_status|sequence_last_value|stat_statements)',
  'pg_(current|last)_(wal|xact)_(.*lsn|replay_timestamp)',
]

/** Not marked volatile, but they run SQL that they are given as text. */
const runningText = ['crosstab[0-9]*', 'connectby', 'xpath_table']

export const functionsWithEffects = `
  SELECT DISTINCT lower(proname) FROM pg_catalog.pg_proc JOIN pg_catalog.pg_language l ON l.oid = prolang
  WHERE (NOT lanpltrusted OR pronamespace = 'pg_catalog'::regnamespace)
    AND (provolatile = 'v' OR proname ~ '^(${runningText.join('|')})$') AND proname !~ '^(${harmless.join('|')})$'
    AND prorettype <> 'trigger'::regtype AND 'internal'::regtype <> ALL (proargtypes)`

const word = /[a-z_\u0080-\uffff][\w\u0080-\uffff]*/gi
const textOrComment = /"[^"]*"|('[^']*'|--[^\n\r]*)/g
/** Escapes, dollar quotes and nesting comments all make it hard to be sure where a string ends. */
const unsure = /[\\$]|\/\*/

/** The first of `functions` that the SQL may be calling. When in doubt, the words in its strings count too. */
export function findCall(sql: string, functions: ReadonlySet<string>): string | undefined {
  const code = unsure.test(sql) ? sql : sql.replace(textOrComment, (all, skipped) => (skipped ? ' ' : all))
  if (/u&"/i.test(code)) return 'a name written with Unicode escapes'
  return code
    .toLowerCase()
    .match(word)
    ?.find((name) => functions.has(name))
}
