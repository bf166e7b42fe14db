// Reads the CLIs' settings, whose shapes are theirs to change. What is missing or malformed reads as empty.
import { closeSync, constants, fstatSync, openSync, readFileSync } from 'node:fs'
import { parse } from 'smol-toml'
import stripJsonComments from 'strip-json-comments'
import { attempt } from '../../platform/system/attempt.ts'

export type Table = Record<string, unknown>

const largestBytes = 64 * 1024 * 1024

export const isTable = (value: unknown): value is Table =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

/** The table at these keys, or an empty one. */
export function tableAt(value: unknown, ...keys: string[]): Table {
  const found = keys.reduce((each, key) => (isTable(each) ? each[key] : undefined), value)
  return isTable(found) ? found : {}
}

export const tablesIn = (value: unknown): Table[] => Object.values(tableAt(value)).filter(isTable)

export const filterKeys = <T>(table: Record<string, T>, keep: (key: string, value: T) => boolean) =>
  Object.fromEntries(Object.entries(table).filter(([key, value]) => keep(key, value)))

/** Every string in the values, however deep. */
export function stringsIn(...values: unknown[]): string[] {
  return values.flatMap((value) => {
    if (typeof value === 'string') return value
    return typeof value === 'object' && value ? Object.values(value).flatMap((each) => stringsIn(each)) : []
  })
}

/** The text of a regular file. A pipe in its place would block the runner, so that reads as missing. */
export function readText(path: string, flags = 0): string | undefined {
  let file: number | undefined
  try {
    file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK | flags)
    const stats = fstatSync(file)
    return stats.isFile() && stats.size <= largestBytes
      ? new TextDecoder().decode(readFileSync(file))
      : undefined
  } catch {
    return undefined
  } finally {
    if (file !== undefined) closeSync(file)
  }
}

function parser(read: (text: string) => unknown): (text: string | undefined) => Table | undefined {
  return (text) => {
    try {
      const value = text === undefined ? undefined : read(text)
      return isTable(value) ? value : undefined
    } catch {
      return undefined
    }
  }
}

export const parseJson = parser(
  // Looking for comments is slow, and the files that can be large have none.
  (text) => attempt(() => JSON.parse(text)) ?? JSON.parse(stripJsonComments(text, { trailingCommas: true })),
)
/** Whole numbers become bigints, so that `1.0` is still a float when the table is written out again. */
export const parseToml = parser((text) => parse(text, { integersAsBigInt: true }))

export const readJson = (path: string): Table => parseJson(readText(path)) ?? {}
export const readToml = (path: string): Table => parseToml(readText(path)) ?? {}
