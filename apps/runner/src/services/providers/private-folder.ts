// A folder that a sandbox writes and the runner also uses. The runner follows no link that it finds there.
import { randomUUID } from 'node:crypto'
import {
  constants,
  copyFileSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { isInside } from '@wireroom/node/paths'
import { attempt } from '../../platform/system/attempt.ts'
import { realPathOf } from '../../platform/system/sources.ts'
import { readText } from './settings-files.ts'

/**
 * `root` must be a real path, and a folder that the sandbox cannot replace. While the sandbox runs it can swap any
 * folder below that for a link, so only the files directly in `root` may be used then.
 */
export class PrivateFolder {
  constructor(readonly root: string) {}

  read(name: string): string | undefined {
    const path = join(this.root, name)
    return realPathOf(dirname(path)) === dirname(path) ? readText(path, constants.O_NOFOLLOW) : undefined
  }

  write(name: string, content: string | object): void {
    replaceFile(this.#place(name), content)
  }

  /** Copies a file in, unless the one that is there is at least as new. */
  update(name: string, source: string): void {
    const [from, to] = [source, this.#place(name)].map((path) => attempt(() => lstatSync(path)))
    if (!from?.isFile() || (to?.isFile() && to.mtimeMs >= from.mtimeMs)) return
    copyFileSync(source, this.remove(name), constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE)
  }

  /** Like `update`, for each file in a folder. */
  updateAll(name: string, source: string): void {
    for (const file of filesIn(source)) this.update(join(name, file), join(source, file))
  }

  link(name: string, target: string): void {
    symlinkSync(target, this.remove(name))
  }

  /** Links each of the paths that lie in the user's folder, under the same name. */
  mirror(users: string, paths: string[]): void {
    const linked: string[] = []
    for (const path of paths.filter((each) => each !== users && isInside(each, users)).sort()) {
      if (linked.some((folder) => isInside(path, folder))) continue
      this.link(relative(users, path), realPathOf(path))
      linked.push(path)
    }
  }

  /** Answers with the path, which is now free. */
  remove(name: string): string {
    const path = this.#place(name)
    rmSync(path, { recursive: true, force: true })
    return path
  }

  /** Makes real folders down to the name, in place of whatever else is there. */
  #place(name: string): string {
    const path = join(this.root, name)
    mkdirSync(dirname(this.root), { recursive: true, mode: 0o700 })
    const makeFolder = (folder: string) => {
      if (folder !== this.root) makeFolder(dirname(folder))
      if (attempt(() => lstatSync(folder))?.isDirectory()) return
      rmSync(folder, { force: true })
      mkdirSync(folder, { mode: 0o700 })
    }
    if (path === this.root || !isInside(path, this.root)) throw new Error(`${name} is not in ${this.root}.`)
    makeFolder(dirname(path))
    return path
  }
}

/** Nobody reads half of the new content, and a link in the file's place is replaced and not followed. */
export function replaceFile(path: string, content: string | object): void {
  const draft = `${path}.${randomUUID()}`
  const text = typeof content === 'string' ? content : JSON.stringify(content, null, 2)
  try {
    writeFileSync(draft, text, { flag: 'wx', mode: 0o600 })
    if (attempt(() => lstatSync(path))?.isDirectory()) rmSync(path, { recursive: true })
    renameSync(draft, path)
  } finally {
    rmSync(draft, { force: true })
  }
}

/** The regular files in a folder, down to a depth and relative to it. A link to a folder has none. */
export function filesIn(folder: string, depth = 6): string[] {
  if (depth === 0 || !attempt(() => lstatSync(folder))?.isDirectory()) return []
  return (attempt(() => readdirSync(folder, { withFileTypes: true })) ?? []).flatMap((entry) => {
    if (entry.isFile()) return entry.name
    return filesIn(join(folder, entry.name), depth - 1).map((file) => join(entry.name, file))
  })
}
