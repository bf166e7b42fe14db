import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { delimiter, resolve } from 'node:path'

/** Where a program is: on PATH, or in one of the other folders. */
export function findProgram(name: string, ...folders: string[]): string | undefined {
  const candidates = [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin', ...folders]
  return candidates.map((folder) => resolve(folder, name)).find((path) => existsSync(path))
}

/** A container, or Ubuntu's AppArmor, refuses namespaces to programs that are installed. */
const trials: Record<string, string[]> = {
  bwrap: ['--unshare-all', '--ro-bind', '/', '/', '--proc', '/proc', 'true'],
  unshare: ['--map-root-user', '--net', '--mount', 'true'],
}

export function works(program: string): boolean {
  const [path, trial] = [findProgram(program), trials[program]]
  return path !== undefined && (!trial || spawnSync(path, trial).status === 0)
}

/**
 * Whether the programs, given by name or path, are all here: `describe.runIf(needs('zsh'))`. A suite without
 * them is skipped by name, and in CI that is a failure.
 */
export function needs(...programs: string[]): boolean {
  const missing = programs.filter((program) => !works(program)).join(', ')
  if (missing && process.env.CI === 'true')
    throw new Error(`CI must not skip tests, but it lacks ${missing}.`)
  if (missing) console.warn(`Skipping the tests that need ${missing}.`)
  return !missing
}
