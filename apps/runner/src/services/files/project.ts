// Finding files in the project folder.
import { type Dirent, existsSync } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { isRefusal } from '@wireroom/rules'
import { gitOutput } from '../../platform/git/git.ts'

const mostFiles = 200_000

export const isMarkdown = (path: string): boolean => /\.(md|markdown|mdx)$/i.test(path)

/** What git tracks or would offer to, and without git, everything but hidden folders and dependencies. */
export async function projectFiles(project: string): Promise<string[]> {
  const args = ['ls-files', '-z', '--cached', '--others', '--exclude-standard']
  const listed = await gitOutput(project, args)
  // A project inside a folder that its repository ignores is listed as empty.
  if (isRefusal(listed) || listed.text === '') return walk(project)
  const paths = listed.text.split('\0').slice(0, -1).slice(0, mostFiles)
  return [...new Set(paths)].filter((path) => !path.endsWith('/'))
}

async function walk(project: string): Promise<string[]> {
  const found: string[] = []
  const folders = ['']
  for (const folder of folders) {
    if (found.length + folders.length > mostFiles) break
    const entries: Dirent[] = await readdir(join(project, folder), { withFileTypes: true }).catch(() => [])
    for (const entry of entries) {
      if (!entry.isDirectory()) found.push(join(folder, entry.name))
      else if (!/^\.|^node_modules$/.test(entry.name)) folders.push(join(folder, entry.name))
    }
  }
  return found
}

/** The name, or the first of `name-2`, `name-3` and so on that is free in the folder. */
export function freeName(folder: string, name: string): string {
  let free = name
  for (let count = 2; existsSync(join(folder, free)); count++) {
    free = name.replace(/(?<=.)\.[^.]*$|$/, (extension) => `-${count}${extension}`)
  }
  return free
}
