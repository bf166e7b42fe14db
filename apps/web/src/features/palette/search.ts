import type { ReactNode } from 'react'
import { type Contents, excerptOf, fold } from './contents.ts'

export interface Entry {
  id: string
  icon: ReactNode
  title: string
  detail?: string
  /** Searched too. Where only this matches, the matching part is shown in place of `detail`. */
  contents?: Contents
  run(): unknown
}

export interface Group {
  heading: string
  entries: Entry[]
  /** Whether its entries add to the Canvas, or go to what is already there. */
  does?: 'add' | 'find'
}

/** A Canvas may hold 10,000 Nodes, and nobody scrolls through those. */
const entriesPerGroup = 30

const scores = { title: 5, titleStart: 4, inTitle: 3, inDetail: 2, inContents: 1, none: 0 }

/**
 * Keeps the entries that hold every word, whatever its case and accents. The best match comes first, but what is
 * already there comes before what would be added, so that Enter never adds a second one. "Add …" asks for adding.
 */
export function search(groups: Group[], query: string): Group[] {
  const phrase = fold(query).trim()
  const words = phrase.split(/\s+/)
  const ranked = groups
    .map((group) => ({ ...group, ...matchesIn(group, phrase, words) }))
    .filter(({ best }) => best > scores.none)
    .sort((a, b) => b.best - a.best)
  const adding = ranked.findIndex(({ does }) => does === 'add')
  const finding = ranked.findIndex(({ does }) => does === 'find')
  const wantsToAdd = phrase === '' || words[0] === 'add'
  if (!wantsToAdd && adding >= 0 && finding > adding) ranked.splice(adding, 0, ...ranked.splice(finding, 1))
  return ranked
}

function matchesIn(
  { heading, entries }: Group,
  phrase: string,
  words: string[],
): { entries: Entry[]; best: number } {
  const scoreOf = (entry: Entry) => {
    const title = fold(entry.title)
    const holdsAll = (text: string) => words.every((word) => text.includes(word))
    if (title === phrase) return scores.title
    if (title.startsWith(phrase)) return scores.titleStart
    if (holdsAll(title)) return scores.inTitle
    if (holdsAll(fold(`${heading} ${entry.title} ${entry.detail ?? ''}`))) return scores.inDetail
    const isHeld = (word: string) => title.includes(word) || entry.contents?.folded.includes(word)
    return words.every(isHeld) ? scores.inContents : scores.none
  }
  const matches = entries
    .map((entry) => ({ entry, score: scoreOf(entry) }))
    .filter(({ score }) => score > scores.none)
    .sort((a, b) => b.score - a.score)
    .slice(0, entriesPerGroup)
  return {
    entries: matches.map(({ entry, score }) =>
      score === scores.inContents && entry.contents
        ? { ...entry, detail: excerptOf(entry.contents, words) }
        : entry,
    ),
    best: matches[0]?.score ?? scores.none,
  }
}
