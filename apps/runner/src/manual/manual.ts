import { readdir, readFile } from 'node:fs/promises'
import { basename } from 'node:path'
import { type Refusal, refuse } from '@wireroom/rules'
import type MiniSearch from 'minisearch'

interface Section {
  id: number
  page: string
  title: string
  heading: string
  text: string
}

const hitsShown = 8
const excerptLength = 700

/** The product's own manual: a folder of Markdown pages, read and indexed on first use. */
export class Manual {
  #pages: Promise<Map<string, string>> | undefined
  #index: Promise<MiniSearch<Section>> | undefined

  /** The default is `docs`, as seen from a bundle in `apps/runner/dist`. */
  constructor(private readonly folder = new URL('../../../docs/', import.meta.url)) {}

  async search(query: string) {
    this.#index ??= this.#buildIndex()
    const hits = (await this.#index).search(query, {
      boost: { title: 2, heading: 3 },
      prefix: true,
      fuzzy: 0.15,
    })
    const results = hits.slice(0, hitsShown).map(({ page, heading, text, terms }) => {
      const firstMatch = Math.max(
        0,
        text.toLowerCase().indexOf(terms.toSorted((a, b) => b.length - a.length)[0]),
      )
      const start = text.length > excerptLength ? text.lastIndexOf('\n', firstMatch) + 1 : 0
      return { page, heading, excerpt: text.slice(start, start + excerptLength) }
    })
    return { results, pages: [...(await this.#load()).keys()] }
  }

  /** `name` may be written as a link is: `docs/Schedules.md#zones`. */
  async read(name: string): Promise<{ page: string; text: string } | Refusal> {
    const pages = await this.#load()
    const page = basename(name.trim().toLowerCase().replace(/#.*/, ''), '.md')
    const text = pages.get(page)
    if (text !== undefined) return { page, text }
    return refuse(
      'not_found',
      `The manual has no page "${name}". Its pages: ${[...pages.keys()].join(', ')}.`,
    )
  }

  #load(): Promise<Map<string, string>> {
    this.#pages ??= readdir(this.folder).then(async (files) => {
      const pages = files
        .filter((file) => file.endsWith('.md'))
        .map(
          async (file) =>
            [basename(file, '.md'), await readFile(new URL(file, this.folder), 'utf8')] as const,
        )
      return new Map(await Promise.all(pages))
    })
    return this.#pages
  }

  async #buildIndex(): Promise<MiniSearch<Section>> {
    const { default: Index } = await import('minisearch')
    const index = new Index<Section>({
      fields: ['title', 'heading', 'text'],
      storeFields: ['page', 'heading', 'text'],
    })
    for (const [page, markdown] of await this.#load()) {
      const title = headingOf(markdown)
      for (const text of markdown.split(/^(?=#{2,3} )/m)) {
        index.add({ id: index.documentCount, page, title, heading: headingOf(text), text: text.trim() })
      }
    }
    return index
  }
}

const headingOf = (markdown: string) => /^#+ (.*)/.exec(markdown)?.[1]?.trim() ?? ''
