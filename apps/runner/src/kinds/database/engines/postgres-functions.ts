// A read-only transaction does not bind a function written in C, which can read files, end sessions or connect
// elsewhere. The server knows which of its functions may have effects, and a read may call none of those.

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

/**
 * Each one's name, and whether to refuse it after a dot: `x.f` means `f(x)` where `x` has no such column. Two
 * likely names of columns are let through, as READ ONLY refuses `nextval`, and `currval` only reads.
 */
export const functionsWithEffects = `
  SELECT lower(proname), bool_or(1 BETWEEN pronargs - pronargdefaults AND pronargs
    AND NOT (pronamespace = 'pg_catalog'::regnamespace AND proname IN ('nextval', 'currval')))
  FROM pg_catalog.pg_proc JOIN pg_catalog.pg_language l ON l.oid = prolang
  WHERE (NOT lanpltrusted OR pronamespace = 'pg_catalog'::regnamespace)
    AND (provolatile = 'v' OR proname ~ '^(${runningText.join('|')})$') AND proname !~ '^(${harmless.join('|')})$'
    AND prorettype <> 'trigger'::regtype AND 'internal'::regtype <> ALL (proargtypes)
  GROUP BY 1`

/** A word, with any dot before it, and after it any bracket or a comment that may hide one. */
const word = /(\.\s*"?)?([a-z_\u0080-\uffff][\w\u0080-\uffff]*)("?\s*(?:\(|--|\/\*))?/g
/** A comment can part a dot from its name, and `TREAT(x AS f)` also means `f(x)`. */
const hiddenCall = /\.\s*(--|\/\*)|\btreat\b/i
const textOrComment = /"[^"]*"|('[^']*'|--[^\n\r]*)/g
/** Escapes, dollar quotes and nesting comments all make it hard to be sure where a string ends. */
const unsure = /[\\$]|\/\*/

/** The first of `functions` that the SQL may be calling. When in doubt, the words in its strings count too. */
export function findCall(sql: string, functions: ReadonlyMap<string, boolean>): string | undefined {
  const code = unsure.test(sql) ? sql : sql.replace(textOrComment, (all, skipped) => (skipped ? ' ' : all))
  if (/u&"/i.test(code)) return 'a name written with Unicode escapes'
  const mayHideCall = hiddenCall.test(code)
  for (const [, dot, name = '', bracket] of code.toLowerCase().matchAll(word)) {
    if (bracket ? functions.has(name) : (dot || mayHideCall) && functions.get(name)) return name
  }
  return undefined
}
