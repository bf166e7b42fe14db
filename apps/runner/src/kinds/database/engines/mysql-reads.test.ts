import { expect, test } from 'vitest'
import { findFileAccess, holdsSeveral, isQuery } from './mysql-reads.ts'

test.each([
  ['select 1', true],
  ['-- why\n/* and how */ (WITH a AS (SELECT 1) SELECT * FROM a)', true],
  ['SET STATEMENT tx_read_only = 0 FOR DELETE FROM a', false],
  ['/*! KILL 1 */ select 1', false],
  ['ANALYZE TABLE a', false],
])('%j is a query: %s', (sql, expected) => expect(isQuery(sql)).toBe(expected))

test.each([
  ["select * from a into outfile '/tmp/a'", 'OUTFILE'],
  ["select load_file('/etc/hosts')", 'LOAD_FILE'],
  ["select 1 /*! into dumpfile '/tmp/a' */", 'DUMPFILE'],
  [String.raw`select '\'' into outfile '/tmp/a' -- '`, 'OUTFILE'],
  ["select 'into outfile', my_outfile -- load_file", undefined],
])('%j reaches a file with %s', (sql, word) => expect(findFileAccess(sql)).toBe(word))

test.each([
  ['select 1; select 2', true],
  ["select ';x'; -- done", false],
])('%j holds several statements: %s', (sql, expected) => expect(holdsSeveral(sql)).toBe(expected))
