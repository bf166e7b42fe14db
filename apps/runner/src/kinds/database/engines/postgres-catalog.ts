import { escapeLiteral } from 'pg'
import { type Catalog, doubleQuoted, type TableName } from './engine.ts'

const oidOf = ({ schema, table }: TableName) =>
  `${escapeLiteral(`${doubleQuoted(schema)}.${doubleQuoted(table)}`)}::regclass`

export const catalog: Catalog = {
  server: `SELECT 'PostgreSQL ' || split_part(current_setting('server_version'), ' ', 1), bool_or(pg_has_role(oid, 'MEMBER'))
    FROM pg_roles
    WHERE rolsuper OR rolname IN ('pg_read_server_files', 'pg_write_server_files', 'pg_execute_server_program')`,
  tables: `SELECT nspname, relname, relkind IN ('v', 'm'), nspname = current_schema()
    FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
    WHERE relkind IN ('r', 'p', 'f', 'v', 'm') AND has_schema_privilege(n.oid, 'USAGE')
      AND nspname !~ '^pg_' AND nspname <> 'information_schema'
    ORDER BY relispartition, 4 DESC, 1, 2`,
  // Each change gives a row of the catalog another `xmin`. Objects from 16384 on are the users' own.
  revision: `SELECT sum(changed::text::bigint) FROM (
    SELECT xmin FROM pg_attribute WHERE attrelid >= 16384 AND attnum > 0
    UNION ALL SELECT xmin FROM pg_constraint) AS catalog (changed)`,
  columns: (table) => `SELECT attname, format_type(atttypid, atttypmod), NOT attnotnull,
      CASE attgenerated WHEN '' THEN pg_get_expr(adbin, adrelid) END,
      CASE attidentity WHEN 'a' THEN 'always as identity' WHEN 'd' THEN 'by default as identity'
        ELSE 'always as (' || pg_get_expr(adbin, adrelid, true) || ') '
          || CASE attgenerated WHEN 's' THEN 'stored' WHEN 'v' THEN 'virtual' END END
    FROM pg_attribute LEFT JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum
    WHERE attrelid = ${oidOf(table)} AND attnum > 0 AND NOT attisdropped ORDER BY attnum`,
  indexes: (
    table,
  ) => `SELECT relname, coalesce(attname::text, pg_get_indexdef(indexrelid, n, true)), indisunique, indisprimary,
      pg_get_expr(indpred, indrelid, true)
    FROM pg_index JOIN pg_class c ON c.oid = indexrelid CROSS JOIN generate_series(1, indnkeyatts) n
      LEFT JOIN pg_attribute ON attrelid = indrelid AND attnum = indkey[n - 1]
    WHERE indrelid = ${oidOf(table)} ORDER BY relname, n`,
  // A key to a partitioned table has a copy for each partition.
  foreignKeys: (table) => `SELECT conname, own.attname, confrelid::regclass::text, other.attname
    FROM pg_constraint k CROSS JOIN generate_subscripts(conkey, 1) n
      JOIN pg_attribute own ON own.attrelid = conrelid AND own.attnum = conkey[n]
      JOIN pg_attribute other ON other.attrelid = confrelid AND other.attnum = confkey[n]
    WHERE contype = 'f' AND conrelid = ${oidOf(table)}
      AND NOT EXISTS (SELECT FROM pg_constraint whole WHERE whole.oid = k.conparentid AND whole.conrelid = k.conrelid)
    ORDER BY conname, n`,
  explain: 'EXPLAIN (FORMAT TEXT)',
  quote: doubleQuoted,
}
