import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  mkdirSync,
  readdirSync,
  realpathSync,
  statSync,
} from 'node:fs'
import { homedir } from 'node:os'
import { basename, dirname, join, resolve } from 'node:path'
import { isInside } from '@wireroom/node/paths'
import { Failure } from './failure.ts'

/** Worktrees are built in there, and node-gyp fails on a path with a space, such as macOS's usual one for data. */
export function defaultDataFolder(): string {
  const { XDG_DATA_HOME } = process.env
  if (XDG_DATA_HOME) return join(XDG_DATA_HOME, 'wireroom')
  const usual = join(homedir(), '.local/share/wireroom')
  const earlier = join(homedir(), 'Library/Application Support/wireroom')
  return process.platform === 'darwin' && !existsSync(usual) && existsSync(earlier) ? earlier : usual
}

/** The canonical path, so that every way of naming a folder gives the same Workspace. */
export function projectFolder(path: string): string {
  if (!existsSync(path))
    throw new Failure(`There is no folder ${resolve(path)}, so create it or name another.`)
  if (!statSync(path).isDirectory())
    throw new Failure(`${resolve(path)} is a file, so name a folder instead.`)
  return realpathSync.native(path)
}

/** Makes the data folder, for this user alone. Agents can read the project, so it must lie outside that. */
export function prepareDataFolder(path: string, project?: string): string {
  const data = canonical(resolve(path))
  if (project && isInside(data, project)) {
    throw new Failure(
      `The data folder ${data} is inside the project, so name a narrower project folder or another --data.`,
    )
  }
  try {
    mkdirSync(data, { recursive: true, mode: 0o700 })
    // A folder that holds other things, such as /tmp, is not ours to close. What we put in it is private.
    const entries = readdirSync(data)
    if (entries.length === 0 || entries.includes('server.json')) chmodSync(data, 0o700)
    accessSync(data, constants.W_OK)
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException
    throw new Failure(`The data folder ${data} cannot be written (${code}), so choose another with --data.`)
  }
  return data
}

/** Resolves the links in as much of the path as exists. */
export function canonical(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : join(canonical(dirname(path)), basename(path))
}
