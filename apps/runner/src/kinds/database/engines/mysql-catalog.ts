import type { Catalog, TableName } from './engine.ts'

/** In hexadecimal, a name means the same in every `sql_mode`. */
const text = (value: string) => `_utf8mb4 X'${Buffer.from(value).toString('hex')}'`
const isTable = ({ schema, table }: TableName) =>
  `table_schema = ${text(schema)} AND table_name = ${text(table)}`

const isListed = `table_schema = DATABASE()
  OR DATABASE() IS NULL AND table_schema NOT IN ('information_schema', 'mysql', 'performance_schema', 'sys')`

export const catalog: Catalog = {
  server: `SELECT CONCAT(IF(VERSION() LIKE '%MariaDB%', 'MariaDB ', 'MySQL '), SUBSTRING_INDEX(VERSION(), '-', 1)), COUNT(*)
    FROM information_schema.user_privileges
    WHERE privilege_type IN ('SUPER', 'FILE', 'CREATE USER') AND REPLACE(grantee, '''', '') = CURRENT_USER()`,
  tables: `SELECT table_schema, table_name, table_type LIKE '%VIEW', table_schema <=> DATABASE()
    FROM information_schema.tables
    WHERE ${isListed}
    ORDER BY 1, 2`,
  revision: `SELECT SUM(CRC32(CONCAT_WS(' ', table_name, ordinal_position, column_name, column_type, is_nullable, column_key, extra)))
    FROM information_schema.columns WHERE ${isListed}`,
  // MariaDB gives the word NULL for a column that has no default.
  columns: (table) => `SELECT column_name, column_type, is_nullable = 'YES', NULLIF(column_default, 'NULL'),
      CASE WHEN extra LIKE '%auto_increment%' THEN 'auto_increment' WHEN generation_expression <> ''
        THEN CONCAT('always as (', generation_expression, IF(extra LIKE '%STORED%', ') stored', ') virtual')) END
    FROM information_schema.columns WHERE ${isTable(table)} ORDER BY ordinal_position`,
  // Only MySQL has indexes of expressions, and runs the comment.
  indexes: (
    table,
  ) => `SELECT index_name, COALESCE(column_name, /*!80013 expression, */ '(expression)'), NOT non_unique, index_name = 'PRIMARY'
    FROM information_schema.statistics WHERE ${isTable(table)} ORDER BY index_name, seq_in_index`,
  foreignKeys: (table) => `SELECT constraint_name, column_name,
      CONCAT_WS('.', NULLIF(referenced_table_schema, DATABASE()), referenced_table_name), referenced_column_name
    FROM information_schema.key_column_usage WHERE ${isTable(table)} AND referenced_table_name IS NOT NULL
    ORDER BY constraint_name, ordinal_position`,
  explain: 'EXPLAIN FORMAT=TRADITIONAL',
  quote: (name) => `\`${name.replaceAll('`', '``')}\``,
}
