import type { ReactNode } from 'react'

export interface Entry {
  id: string
  icon: ReactNode
  title: string
  detail?: string
  run(): unknown
}

export interface Group {
  heading: string
  entries: Entry[]
}

/** A Canvas may hold 10,000 Nodes, and nobody scrolls through those. */
const entriesPerGroup = 30

const fold = (text: string) => text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase()

/** Keeps the entries that hold every word, whatever its case and accents. The best match comes first. */
export function search(groups: Group[], query: string): Group[] {
  const phrase = fold(query).trim()
  const words = phrase.split(/\s+/)
  const scoreOf = (entry: Entry, heading: string) => {
    const title = fold(entry.title)
    const holdsAll = (text: string) => words.every((word) => text.includes(word))
    if (title === phrase) return 4
    if (title.startsWith(phrase)) return 3
    if (holdsAll(title)) return 2
    return holdsAll(fold(`${heading} ${entry.title} ${entry.detail ?? ''}`)) ? 1 : 0
  }
  return groups
    .map(({ heading, entries }) => {
      const matches = entries
        .map((entry) => ({ entry, score: scoreOf(entry, heading) }))
        .filter(({ score }) => score > 0)
        .sort((a, b) => b.score - a.score)
        .slice(0, entriesPerGroup)
      return { heading, entries: matches.map(({ entry }) => entry), best: matches[0]?.score ?? 0 }
    })
    .filter(({ best }) => best > 0)
    .sort((a, b) => b.best - a.best)
}
