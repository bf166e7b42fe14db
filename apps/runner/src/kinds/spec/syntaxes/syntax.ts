import type { YAMLMap } from 'yaml'

/** The one key under which Wireroom keeps what it knows. */
export const ownKey = 'wireroom'

/** Which of these keys holds the title. Hugo and others also take `Title`. */
export const titleNameIn = (keys: string[]): string | undefined =>
  ['title', 'Title'].find((name) => keys.includes(name))

/** Front matter that has been parsed. Its positions and its results leave the fences out. */
export interface Matter {
  /** All of it, as plain values. */
  data: Record<string, unknown>
  /** What is under `ownKey`, in a form that can be edited and keeps its comments. */
  own?: YAMLMap
  /** Where the value of `title` is written, if that is a single value. */
  title?: { from: number; to: number }
  /** The front matter with `own` under `ownKey`. */
  withOwn(own: YAMLMap): string
}

/** `line` counts from 1. */
export interface Unreadable {
  problem: string
  line?: number
}

/** For a syntax that tells numbers from text. */
export const plainOf = (own: YAMLMap): object => ({
  ...JSON.parse(JSON.stringify(own)),
  version: Number(own.get('version')),
})
