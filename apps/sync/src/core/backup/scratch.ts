import { mkdirSync, mkdtempSync, rmSync } from 'node:fs'
import { open } from 'node:fs/promises'
import { join } from 'node:path'

export const scratchPrefix = '.wireroom-unfinished-'

/** Lends a private folder inside `parent`, from which finished work can be renamed into place. */
export async function withScratch<Result>(
  parent: string,
  work: (scratch: string) => Promise<Result>,
): Promise<Result> {
  mkdirSync(parent, { recursive: true })
  const scratch = mkdtempSync(join(parent, scratchPrefix))
  const remove = () => rmSync(scratch, { recursive: true, force: true })
  process.once('exit', remove)
  try {
    return await work(scratch)
  } finally {
    process.off('exit', remove)
    remove()
  }
}

/** Resolves once a file's content, or a folder's list of names, would survive a power cut. */
export async function flush(path: string): Promise<void> {
  const handle = await open(path)
  await handle.sync().finally(() => handle.close())
}
