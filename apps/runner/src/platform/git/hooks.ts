// A hook runs the checkout's own scripts, which an agent may have written. Where git itself must run outside a
// sandbox, it runs without hooks, and the hook runs by itself, inside.
import { accessSync, constants } from 'node:fs'
import { resolve } from 'node:path'
import { isRefusal, type Refusal, refuse } from '@wireroom/rules'
import { type GitOptions, git } from './git.ts'

/** Hooks may run a project's whole test suite. */
export const hookSeconds = 600

export const withoutHooks = ['-c', 'core.hooksPath=/dev/null']

/** The hook's file, if git would run one. */
export async function findHook(root: string, name: string): Promise<string | undefined> {
  const named = await git(root, ['rev-parse', '--git-path', `hooks/${name}`])
  if (isRefusal(named)) return undefined
  try {
    accessSync(resolve(root, named), constants.X_OK)
    return resolve(root, named)
  } catch {
    return undefined
  }
}

export async function runHook(
  root: string,
  name: string,
  args: string[],
  options: Pick<GitOptions, 'input' | 'signal' | 'variables'> = {},
): Promise<Refusal | undefined> {
  const hook = await findHook(root, name)
  if (!hook) return undefined
  // As an alias, it has git's own surroundings. `git hook run` passes no input before git 2.40.
  const alias = ['-c', 'alias.run-hook=!run() { "$@"; }; run', 'run-hook']
  const ran = await git(root, [...alias, hook, ...args], {
    ...options,
    seconds: hookSeconds,
    runsScripts: true,
  })
  return isRefusal(ran)
    ? refuse(ran.code, `The ${name} hook failed.\n${ran.message.slice(-1000)}`)
    : undefined
}
