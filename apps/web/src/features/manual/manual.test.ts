import { readdirSync, readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { anchorOf } from '../../ui/text/markdown-anchors.ts'
import { Manual } from './manual.ts'

test('a search leads to the section, and a comment in a code block is no heading', () => {
  const manual = new Manual({
    'clocks.md':
      '# Clocks\r\nIntro.\r\n## Time `zones`, named\r\n```sh\r\n# list\r\n```\r\nSee [Lisbon](x.md).',
  })
  expect(manual.search('lisb')).toMatchObject([
    { file: 'clocks.md', page: 'Clocks', anchor: 'time-zones-named', text: '# list See Lisbon.' },
  ])
  expect(manual.search('lisbon tokyo')).toEqual([])
})

test('the contents follow the index, and describe each page by its first prose', () => {
  const { contents } = new Manual({
    'zones.md': '# Zones\n\n```\nA\n\nB\n```\n\n## Names\n\nEach has\na name.\n',
    'canvas.md': '# The Canvas\n\nOne surface.',
    'index.md': '# Index\n\n[Start](first-loop.md), [Canvas](canvas.md), [Zones](zones.md#names)',
    'first-loop.md': '# Your first loop\n\nBegin here.',
  })
  expect(contents.map(({ text }) => text)).toEqual([
    'Begin here.',
    'One surface.',
    'Each has a name.',
    'Start, Canvas, Zones',
  ])
})

test('every link from one page of the manual to another leads to a page and a heading, and the index has every page', () => {
  const folder = new URL('../../../../../docs/', import.meta.url)
  const names = readdirSync(folder).filter((name) => name.endsWith('.md'))
  const manual = new Manual(
    Object.fromEntries(names.map((name) => [name, readFileSync(new URL(name, folder), 'utf8')])),
  )
  const links = Object.entries(manual.files).flatMap(([file, text]) =>
    [...text.matchAll(/\]\(((?:[\w-]+\.md)?(?:#[^)]*)?)\)/g)].map(([, href]) => ({ file, href })),
  )
  const broken = links.filter(({ file, href }) => {
    const place = manual.resolve(href, file)
    if (!place?.anchor) return !place
    const headings = [...manual.files[place.file].matchAll(/^#+ (.*)/gm)]
    return !headings.some(([, heading]) => anchorOf(heading) === place.anchor)
  })
  expect(links).not.toEqual([])
  expect(broken).toEqual([])
  expect(names.filter((name) => !manual.files['index.md'].includes(`](${name})`))).toEqual(['index.md'])
})
