// Repositories inside a checkout: submodules, and those that a tool such as `cargo new` leaves behind.
import { statSync } from 'node:fs'
import { join } from 'node:path'
import { isRefusal, type Refusal } from '@wireroom/rules'
import type { Environment } from '../system/environment.ts'
import { fieldsOf, git } from './git.ts'

/** The commits that the index points at in other repositories, by path. */
export async function gitlinksOf(
  root: string,
  variables?: Environment,
): Promise<Map<string, string> | Refusal> {
  const listed = await git(root, ['ls-files', '--stage', '-z'], { variables, maxBytes: 512 * 1024 * 1024 })
  if (isRefusal(listed)) return listed
  const found = [...listed.matchAll(/(?:^|\0)160000 (\w+) \d\t([^\0]+)/g)]
  return new Map(found.map(([, id = '', path = '']) => [path, id]))
}

/** The names that `.gitmodules` gives, by path. */
export async function submoduleNames(root: string): Promise<Map<string, string>> {
  const args = [
    'config',
    '--file=.gitmodules',
    '--no-includes',
    '-z',
    '--get-regexp',
    '^submodule\\..*\\.path$',
  ]
  const listed = await git(root, args)
  const found = isRefusal(listed) ? [] : [...listed.matchAll(/submodule\.([^\0\n]+)\.path\n([^\0]+)/g)]
  return new Map(found.map(([, name = '', path = '']) => [path, name]))
}

/**
 * Lists the untracked files, with those of untracked repositories, and lets git stage the latter like any others.
 * git enters a repository's folder once the index has an entry below it, so each gets one for a file that does not
 * exist. Staging all changes removes that again. `opened` are those repositories. `linked` are left closed: their
 * repository is elsewhere, as with the worktrees that agent CLIs make inside a project.
 */
export async function openNested(
  root: string,
  variables?: Environment,
): Promise<{ untracked: string[]; opened: string[]; linked: string[] } | Refusal> {
  const opened: string[] = []
  for (;;) {
    const listed = await git(root, ['ls-files', '-z', '--others', '--exclude-standard'], { variables })
    if (isRefusal(listed)) return listed
    const untracked = fieldsOf(listed).filter((path) => !path.endsWith('/'))
    const folders = fieldsOf(listed).filter((path) => path.endsWith('/') && !opened.includes(path))
    const closed = folders.filter((path) =>
      statSync(join(root, path, '.git'), { throwIfNoEntry: false })?.isDirectory(),
    )
    if (closed.length === 0) return { untracked, opened, linked: folders }
    const empty = await git(root, ['hash-object', '--stdin'])
    if (isRefusal(empty)) return empty
    const input = closed.map((folder) => `100644 ${empty}\t${folder}.wireroom-absent\0`).join('')
    const added = await git(root, ['update-index', '-z', '--index-info'], { input, variables })
    if (isRefusal(added)) return added
    opened.push(...closed)
  }
}
