import { expect, test } from 'vitest'
import { readDiff } from './diff-lines.ts'

const diff = `--- a/check.sql
+++ b/check.sql
@@ -7,2 +7,2 @@ begin
--- an old comment
+++ counter
 select 1;
--- a/other.sql
+++ b/other.sql
@@ -1 +0,0 @@
-gone
\\ No newline at end of file
`

test.each(['\n', '\r\n'])(
  'a changed line that looks like a header is a changed line, with %j ends',
  (end) => {
    expect(
      readDiff(diff.replaceAll('\n', end)).map(({ type, before, after }) => [type, before, after].join()),
    ).toEqual([
      'header,,',
      'header,,',
      'hunk,,',
      'removed,7,',
      'added,,7',
      'context,8,8',
      'header,,',
      'header,,',
      'hunk,,',
      'removed,1,',
      'header,,',
    ])
  },
)

test('a diff with no hunks keeps every line', () => {
  expect(readDiff('-old\n+new\n… 40 more lines')).toEqual([
    { type: 'removed', text: '-old' },
    { type: 'added', text: '+new' },
    { type: 'header', text: '… 40 more lines' },
  ])
})
