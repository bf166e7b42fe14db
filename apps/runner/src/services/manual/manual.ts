import { readdir, readFile } from 'node:fs/promises'
import { basename } from 'node:path'
import { inReadingOrder, sectionsOf } from '@wireroom/protocol/manual'
import { type Refusal, refuse } from '@wireroom/rules'
import type MiniSearch from 'minisearch'

interface Section {
  id: number
  page: string
  title: string
  heading: string
  text: string
}

interface Hit extends Pick<Section, 'page' | 'heading'> {
  excerpt: string
}

const hitsShown = 8
const excerptLength = 700
/** Agents ask in sentences, and these words would match every page. */
const filler =
  /^(an?|and|are|be|can|do|does|for|how|i|in|is|it|many|much|my|of|on|or|the|to|what|when|why|with)$/i

/** The product's own manual: a folder of Markdown pages, read and indexed on first use. */
export class Manual {
  #pages: Promise<Map<string, string>> | undefined
  #index: Promise<MiniSearch<Section>> | undefined

  /** The default is `docs`, as seen from a bundle in `apps/runner/dist`. */
  constructor(private readonly folder = new URL('../../../docs/', import.meta.url)) {}

  async search(query: string): Promise<{ results: Hit[]; pages: string[] }> {
    this.#index ??= this.#buildIndex()
    const hits = (await this.#index).search(query, {
      boost: { heading: 1.5 },
      prefix: true,
      fuzzy: 0.15,
    })
    const results = hits
      .slice(0, hitsShown)
      .map(({ page, heading, text, terms }) => ({ page, heading, excerpt: excerptOf(text, terms) }))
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
        .map(async (file) => [file, await readFile(new URL(file, this.folder), 'utf8')] as const)
      const ordered = inReadingOrder(Object.fromEntries(await Promise.all(pages)))
      return new Map(ordered.map(([file, markdown]) => [basename(file, '.md'), markdown]))
    })
    return this.#pages
  }

  async #buildIndex(): Promise<MiniSearch<Section>> {
    const { default: Index } = await import('minisearch')
    const index = new Index<Section>({
      fields: ['title', 'heading', 'text'],
      storeFields: ['page', 'heading', 'text'],
      processTerm: (term) => !filler.test(term) && term.toLowerCase(),
    })
    for (const [page, markdown] of await this.#load()) {
      const sections = sectionsOf(markdown)
      for (const { heading, markdown: text } of sections) {
        index.add({
          id: index.documentCount,
          page,
          title: sections[0]?.heading ?? page,
          heading,
          // The padding of tables would fill an excerpt.
          text: text.trim().replace(/([ -])\1{3,}/g, '$1'),
        })
      }
    }
    return index
  }
}

/** A long section is shown from the line that holds the most of the terms. */
function excerptOf(text: string, terms: string[]): string {
  if (text.length <= excerptLength) return text
  const lines = text.split('\n')
  const scores = lines.map((line) => terms.filter((term) => line.toLowerCase().includes(term)).length)
  const from = Math.max(0, scores.indexOf(Math.max(...scores)) - 1)
  return lines.slice(from).join('\n').slice(0, excerptLength)
}
