import { parse as parseToml } from 'smol-toml'
import { describe, expect, test } from 'vitest'
import { parse } from 'yaml'
import { changeSpec, readSpec } from './front-matter.ts'
import { retitle, titlesOf, withTitles } from './title.ts'

const own = 'wireroom:\n  version: 1\n  id: "abc"\n  status: draft\n'

describe('adopting', () => {
  test.each([
    ['no front matter', '# Plan', `---\n${own}---\n# Plan`],
    ['empty front matter', '---\n---\nText', `---\n${own}---\nText`],
    ['rules, which are no front matter', '---\nA line\n\n---\n', `---\n${own}---\n---\nA line\n\n---\n`],
    [
      'front matter of its own',
      "--- \n# Why\nstatus:   'mine'\ntags: [a,b] # these\nid: 010\n\n...\n\nText\n",
      `--- \n# Why\nstatus:   'mine'\ntags: [a,b] # these\nid: 010\n\n${own}...\n\nText\n`,
    ],
    ['indented keys', '---\n  a: 1\n---', `---\n  a: 1\n${own.replace(/^(?=.)/gm, '  ')}---`],
    ['an empty key of ours', '---\nwireroom:\na: 1\n---\n', `---\n${own}a: 1\n---\n`],
  ])('a file with %s only adds lines', (_, before, after) => {
    expect(changeSpec(before, { id: 'abc' })).toBe(after)
    expect(readSpec(after)).toMatchObject({ id: 'abc', status: 'draft', outputs: [] })
  })
})

test('a change rewrites our key alone, and keeps what it does not know there', () => {
  const around = (ours: string) => `---\na:   1\n# Before\n${ours}\n# After\nb: |\n  text\n---\nBody`
  const before = around('wireroom:\n  version: 1\n  id: abc # mine\n  status: draft\n  later: kept\n')
  expect(changeSpec(before, { id: 'other', status: 'done' })).toBe(before.replace('draft', 'done'))
})

test('an output is text to every reader, is attached once, and can be removed', () => {
  let text = '# Plan\n'
  for (const add of [{ ref: '1234e56', remark: 'a: b # c' }, { ref: 'no' }, { ref: '1234e56' }]) {
    text = changeSpec(text, { id: 'abc', add }) as string
  }
  const outputs = [{ ref: 'no' }, { ref: '1234e56', remark: 'a: b # c' }]
  expect(parse(text.split('---')[1] ?? '').wireroom.outputs).toEqual(outputs)
  for (const { ref } of outputs) text = changeSpec(text, { id: 'abc', remove: ref }) as string
  expect(text).toBe(`---\n${own}---\n# Plan\n`)
})

test.each(['In progress', 'IN-PROGRESS', '" in_progress "'])('the status can be typed as %s', (typed) => {
  const text = `\n---\nwireroom:\n  status: ${typed}\n  outputs: [0123456]\n---\n`
  expect(readSpec(text)).toMatchObject({ status: 'in_progress', outputs: [{ ref: '0123456' }] })
})

test.each([
  ['---\na: 1\nb: [\n---\n', /line \d: Flow sequence/],
  ['---\na: 1\na: 2\n---\n', /line 3: Map keys must be unique/],
  ['---\na:\n\tb: 1\n---\n', /line 3: Tabs/],
  ['---\nowner platform\nwireroom:\n  status: done\n---\n', /line 2: Implicit keys/],
  ['---\ntitle: Plan\n\n# Plan\n', /never closed/],
  ['+++\na = 1\ntitle = Plan\n+++\n', /line 3: Invalid TOML/],
  ['---js\n{ title: plan() }\n---\n', /written in "js"/],
  ['---\nwireroom:\n  status: finished\n---\n', /"finished" is not a status/],
  ['---\nwireroom:\n  outputs: none\n---\n', /wireroom.outputs/],
  ['---\nwireroom:\n  version: 2\n  outputs: none\n---\n', /newer Wireroom/],
])('broken front matter names its cause: %j', (text, cause) => {
  expect(readSpec(text)).toMatchObject({ code: 'invalid', message: expect.stringMatching(cause) })
})

test.each([
  ['# Old\n\n# Second\n', '# New: $1\n\n# Second\n'],
  ['Old\n===\n', 'New: $1\n===\n'],
  [
    '```sh\n# comment\n```\n<!--\n# hidden\n-->\n# Old',
    '```sh\n# comment\n```\n<!--\n# hidden\n-->\n# New: $1',
  ],
  [
    '---\ntitle: Old\n# comment\na: 1\n---\n## Part\n',
    '---\ntitle: "New: $1"\n# comment\na: 1\n---\n## Part\n',
  ],
  ['Text\n', '# New: $1\n\nText\n'],
  ['---\na: 1\n---', '---\na: 1\n---\n# New: $1\n'],
  ['---\ntitle: Old\n---\nText\n\n# Section\n', '---\ntitle: "New: $1"\n---\nText\n\n# Section\n'],
  ["---\ntitle: 'Old' # why\n---\n# Old\n", '---\ntitle: "New: $1" # why\n---\n# New: $1\n'],
  ['---\ntitle: >\n  Old\na: 1\n---\n', '---\ntitle: "New: $1"\na: 1\n---\n'],
  ['---\ntitle:\n  en: Old\n---\n# Part\n', '---\ntitle:\n  en: Old\n---\n# Part\n'],
  ['---\nseo:\n  title: Old\n---\n', '---\nseo:\n  title: Old\n---\n# New: $1\n'],
  ['[![Build](a.svg)](a)\n# Old\n# Part\n', '[![Build](a.svg)](a)\n# New: $1\n# Part\n'],
  ['> A draft\n\n# Old\n## Part\n', '> A draft\n\n# New: $1\n## Part\n'],
  ['Text\n\n# Part\n\n# Other\n', '# New: $1\n\nText\n\n# Part\n\n# Other\n'],
  [`${'Text\n'.repeat(6)}# Part\n`, `# New: $1\n\n${'Text\n'.repeat(6)}# Part\n`],
  ['<h1>Old</h1>\n\n# Part\n', '# New: $1\n\n<h1>Old</h1>\n\n# Part\n'],
  ['---\nTitle: Old\n---\n# Part\n', '---\nTitle: "New: $1"\n---\n# Part\n'],
  ["+++\nTitle = 'Old'\n+++\n# Part\n", '+++\nTitle = "New: $1"\n+++\n# Part\n'],
  ['## Part\n\n# Appendix\n', '# New: $1\n\n## Part\n\n# Appendix\n'],
  [
    "+++\n# Why\nabout = '''\ntitle = 'no'\n'''\ntitle = 'Old' # it\n[extra]\ntitle = 'Other'\n+++\n# Part\n",
    "+++\n# Why\nabout = '''\ntitle = 'no'\n'''\ntitle = \"New: $1\" # it\n[extra]\ntitle = 'Other'\n+++\n# Part\n",
  ],
  ['{\n\t"title": "Old"\n}\n\n# Part\n', '{\n\t"title": "New: $1"\n}\n\n# Part\n'],
])('retitling %j, and going back', (before, after) => {
  expect(retitle(before, 'New: $1')).toBe(after)
  expect(withTitles(after, titlesOf(before)).trimEnd()).toBe(before.trimEnd())
})

test.each([
  [
    '+++\n',
    'title = "A"\ndate = 2024-02-29\ngrid = [\n[1]\n]\n\n# Mine\n[extra]\nnote = """\n[wireroom]\n"""\n',
    '+++\n',
    parseToml,
  ],
  ['+++\n', '[wireroom]\nstatus = "ready"\n\n# Mine\n[extra]\na = 1\n', '+++\n', parseToml],
  ['---\n', 'title = "A: b"\n', '---\n', parseToml],
  ['---toml\n', 'a = 1\n', '---\n', parseToml],
  ['', '{\n  "title": "A }",\n  "extra": { "a": 1 }\n}', '\n', JSON.parse],
  ['---json\n', '{ "a": 1 }\n', '---\n', JSON.parse],
])('front matter like %j%j keeps its syntax and its lines', (opening, source, closing, read) => {
  const ending = `${closing}\n# Plan\n`
  let text = opening + source + ending
  for (const change of [
    {},
    { add: { ref: '1234e56' } },
    { add: { ref: 'b', remark: '"c"' } },
    { status: 'done' },
  ])
    text = changeSpec(text, { id: 'abc', ...change })
  const outputs = [{ ref: '1234e56' }, { ref: 'b', remark: '"c"' }]
  expect(readSpec(text)).toEqual({ id: 'abc', status: 'done', outputs, body: '\n# Plan\n' })
  expect(read(text.slice(opening.length, -ending.length))).toEqual({
    ...read(source),
    wireroom: { version: 1, id: 'abc', status: 'done', outputs },
  })
  expect(text.includes('\n\n# Mine\n[extra]')).toBe(source.includes('# Mine'))
})

test.each([
  ['--- yaml', '---'],
  ['---YAML', '---'],
  ['--- # why', '...'],
  [' \n---', '---'],
  ['----', '----'],
  ['= yaml =', '= yaml ='],
])('YAML between %j and %j stays first, and gets the key', (opening, closing) => {
  expect(changeSpec(`${opening}\na: 1\n${closing}\nText\n`, { id: 'abc' })).toBe(
    `${opening}\na: 1\nwireroom:\n  version: 1\n  id: "abc"\n  status: draft\n${closing}\nText\n`,
  )
})

test.each([
  'Author: Owner\nTitle: Plan\n\nText\n',
  '#+TITLE: Plan\n\nText\n',
  '%YAML 1.2\n---\ntitle: Plan\n---\n',
  '% Plan\n% Ada\n\nText\n',
  'Title: Plan\nDate: 2024-02-29\n\nText\n',
  ';;;\n"title": "Plan",\n"a": 1\n;;;\n',
  '+++\nwireroom = { status = "ready" }\n+++\n',
])('%j is refused, since a change would harm it', (text) => {
  expect(changeSpec(text, { id: 'abc' })).toMatchObject({ code: 'invalid' })
})
