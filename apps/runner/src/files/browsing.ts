import { mkdirSync, writeFileSync } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { createFile, type FolderListing, findFiles, watchFolder } from '@wireroom/protocol'
import { isRefusal, type Refusal, refuse } from '@wireroom/rules'
import type { Workspace } from '../workspace/workspace.ts'
import { insideProject } from './bounds.ts'
import { causeOf, isProblem, measure } from './disk.ts'
import type { Files } from './files.ts'
import { isMarkdown, projectFiles } from './project.ts'

const matchesShown = 50
const entriesShown = 2000
/** One listing serves a burst of keystrokes in a picker. */
const listingMs = 2000

const byName = new Intl.Collator('en', { numeric: true }).compare

/** Serves the picker and the project tree, to editors only. */
export function serveBrowsing(
  { people: { router }, project, sources, activity }: Workspace,
  files: Files,
): void {
  let listing: Promise<string[]> | undefined
  const forget = () => {
    listing = undefined
  }

  router.call(findFiles, async ({ query, markdown }) => {
    listing ??= projectFiles(project).finally(() => setTimeout(forget, listingMs).unref())
    const [paths, fuzzysort] = await Promise.all([listing, import('fuzzysort')])
    const offered = markdown ? paths.filter(isMarkdown) : paths
    const wanted = query.trim()
    const matches = wanted
      ? fuzzysort.go(wanted, offered, { limit: matchesShown, threshold: 0 })
      : offered.slice(0, matchesShown).map((target) => ({ target, indexes: [] }))
    const found = matches.map(({ target, indexes }) => ({ path: target, matched: [...indexes] }))
    fuzzysort.cleanup()

    // A path typed in full finds its file even if git ignores it.
    const exact = wanted && !wanted.includes('\0') ? insideProject(sources, wanted) : undefined
    if (typeof exact === 'string' && !found.some(({ path }) => path === exact)) {
      found.unshift({ path: exact, matched: [] })
    }
    return found.filter(({ path }) => !isProblem(measure(join(project, path))))
  })

  router.stream(watchFolder, async ({ path }, sink, { signal }) => {
    let last: FolderListing | undefined
    async function send(): Promise<void> {
      const folder = insideProject(sources, path)
      const next = isRefusal(folder) ? folder : await listFolder(files.real(folder))
      if (isRefusal(next)) return sink.end(next)
      if (!isDeepStrictEqual(next, last)) sink.send(next)
      last = next
    }
    files.watch(path, () => void sink.room().then(send), signal)
    await send()
  })

  router.call(createFile, ({ path: written }, { person }) => {
    const path = insideProject(sources, written)
    if (isRefusal(path)) return path
    const refusal = writeNewFile(files.real(path), new Uint8Array())
    if (!refusal) activity.record(person, { action: 'file_create', summary: `created ${path}` })
    forget()
    return refusal
  })
}

async function listFolder(folder: string): Promise<FolderListing | Refusal> {
  try {
    const entries = (await readdir(folder, { withFileTypes: true }))
      .filter(({ name }) => name !== '.git' && !name.endsWith('.wireroom'))
      .map((entry) => {
        const linked = entry.isSymbolicLink() ? measure(join(folder, entry.name)) : {}
        return {
          name: entry.name,
          isFolder: entry.isDirectory() || (isProblem(linked) && linked.type === 'folder'),
        }
      })
      .sort((a, b) => Number(b.isFolder) - Number(a.isFolder) || byName(a.name, b.name))
    return { entries: entries.slice(0, entriesShown), more: Math.max(entries.length - entriesShown, 0) }
  } catch (error) {
    return refuse('not_found', `The folder cannot be listed: ${causeOf(error)}.`)
  }
}

/** Never replaces a file. */
export function writeNewFile(path: string, bytes: Uint8Array): Refusal | undefined {
  try {
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, bytes, { flag: 'wx', flush: true })
  } catch (error) {
    return refuse('conflict', `The file could not be created: ${causeOf(error)}.`)
  }
}
