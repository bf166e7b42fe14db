// What the adapters share when they put a command line together.

import { mkdirSync, readdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { nodePath } from '@wireroom/node/node-path'
import { attempt } from '../../platform/system/attempt.ts'
import { entry, quote } from '../../platform/system/commands.ts'

/**
 * The shell command that carries a hook to the runner. It holds no address or token, so it is the same at every
 * launch. A `guard` hook blocks the CLI's action when the runner does not answer.
 */
export function hookCommand(kind?: 'guard'): string {
  const words = [nodePath, fileURLToPath(entry('hook')), ...(kind ? [kind] : [])]
  // With a preload in NODE_OPTIONS, Node does not start in a folder whose `package.json` is empty or broken.
  const command = `cd / && ${words.map(quote).join(' ')}`
  // The CLIs block on 2 alone, and a hook that cannot even start ends with another code.
  return kind === 'guard' ? `${command} || exit 2` : command
}

/** Writes a file of the agent's private folder, and returns its path. */
export function writeIn(folder: string, name: string, content: string | object): string {
  const path = join(folder, name)
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
  writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content, null, 2), {
    mode: 0o600,
  })
  return path
}

export const inFolder = (folder: string, ...names: string[]): string[] =>
  names.map((name) => join(folder, name))

export const entriesOf = (folder: string): string[] =>
  inFolder(folder, ...(attempt(() => readdirSync(folder)) ?? []))

/** What a user keeps beside a CLI's settings for them to name: instructions, and scripts such as a status line. */
export const companionsIn = (folder: string): string[] =>
  entriesOf(folder).filter((path) => /\.(md|sh|py|[cm]?js|ts)$/.test(path))

/** The flag with its value as one word, so that no value can pose as another flag. Nothing without a value. */
export function option(flag: string, value: string | undefined): string[] {
  return value === undefined ? [] : [`${flag}=${value}`]
}
