import { inReadingOrder, sectionsOf } from '@wireroom/protocol/manual'
import MiniSearch from 'minisearch'
import { anchorOf } from '../../ui/text/markdown-anchors.ts'

/** A place in the manual: a file of `docs/`, and perhaps a heading's anchor. */
export interface Place {
  file: string
  anchor?: string
}

export interface Section extends Place {
  page: string
  heading: string
  /** Without its Markdown marks. */
  text: string
}

export class Manual {
  /** Each page, with its first paragraph of prose. */
  readonly contents: Section[]
  readonly #sections: Section[]
  readonly #index = new MiniSearch({ fields: ['page', 'heading', 'text'] })

  constructor(readonly files: Record<string, string>) {
    const pages = inReadingOrder(files).map(([file, markdown]) => placesOf(file, markdown))
    this.contents = pages.flatMap(([first]) =>
      first ? { ...first, text: firstParagraph(files[first.file] ?? '') } : [],
    )
    this.#sections = pages.flat()
    this.#index.addAll(this.#sections.map((section, id) => ({ ...section, id })))
  }

  /** The sections that hold every word, each with its text cut to start near the first match. */
  search(query: string): Section[] {
    const hits = this.#index.search(query, {
      prefix: true,
      combineWith: 'AND',
      boost: { heading: 3, page: 2 },
    })
    return hits.slice(0, 30).flatMap(({ id, terms: [term = ''] }) => {
      const section = this.#sections[id]
      if (!section) return []
      const start = section.text.lastIndexOf(' ', section.text.toLowerCase().indexOf(term) - 40) + 1
      return { ...section, text: (start > 0 ? '…' : '') + section.text.slice(start) }
    })
  }

  /** Where a link on a page leads, if that is in the manual. */
  resolve(href: string, from: string): Place | undefined {
    const [path, anchor] = href.split('#')
    const file = path?.replace(/^\.\//, '') || from
    return Object.hasOwn(this.files, file) ? { file, anchor } : undefined
  }
}

function firstParagraph(markdown: string): string {
  const blocks = markdown.replace(/^```.*?^```/gms, '').split(/\n\s*\n/)
  return plain(blocks.find((block) => /^\s*[^\s#|!]/.test(block)) ?? '')
}

function placesOf(file: string, markdown: string): Section[] {
  const sections = sectionsOf(markdown)
  const page = plain(sections[0]?.heading ?? file)
  return sections.map(({ heading, markdown }) => ({
    file,
    page,
    heading: plain(heading),
    anchor: anchorOf(plain(heading)),
    text: plain(markdown.replace(/.*/, '').replace(/^```.*/gm, '')),
  }))
}

const plain = (markdown: string) =>
  markdown
    .replace(/!?\[([^\]]*)\]\([^)]*\)/g, '$1')
    .replace(/[`*]|-{3,}/g, '')
    .replace(/[\s|]+/g, ' ')
    .trim()
