import { existsSync } from 'node:fs'
import { delimiter, resolve } from 'node:path'

/** Where a program is: on PATH, or in one of the other folders. */
export function findProgram(name: string, ...folders: string[]): string | undefined {
  const candidates = [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin', ...folders]
  return candidates.map((folder) => resolve(folder, name)).find((path) => existsSync(path))
}

/**
 * Whether the programs, given by name or path, are all here: `describe.runIf(needs('zsh'))`. A suite without
 * them is skipped by name, and in CI that is a failure.
 */
export function needs(...programs: string[]): boolean {
  const missing = programs.filter((program) => !findProgram(program)).join(', ')
  if (missing && process.env.CI === 'true')
    throw new Error(`CI must not skip tests, but it lacks ${missing}.`)
  if (missing) console.warn(`Skipping the tests that need ${missing}.`)
  return !missing
}
