// Looking at one file, and making a new one. Nothing here waits.

import { isUtf8 } from 'node:buffer'
import * as fs from 'node:fs'
import { basename, dirname, extname } from 'node:path'
import { limits } from '@wireroom/graph'
import type { FileProblem } from '@wireroom/protocol'
import { type ErrorCode, type Refusal, refuse } from '@wireroom/rules'
import { attempt } from './attempt.ts'

/** Formats that a browser draws without running anything in them. SVG is text. */
const mediaTypes: Record<string, string> = {
  '.avif': 'image/avif',
  '.bmp': 'image/bmp',
  '.gif': 'image/gif',
  '.ico': 'image/x-icon',
  '.jpeg': 'image/jpeg',
  '.jpg': 'image/jpeg',
  '.pdf': 'application/pdf',
  '.png': 'image/png',
  '.webp': 'image/webp',
}

export const mediaTypeOf = (path: string): string | undefined => mediaTypes[extname(path).toLowerCase()]

export const isProblem = (value: object): value is FileProblem => 'message' in value

const problem = (type: FileProblem['type'], path: string, rest: string): FileProblem => ({
  type,
  message: `"${basename(path)}" ${rest}`,
})

const codes: Partial<Record<FileProblem['type'], ErrorCode>> = {
  missing: 'not_found',
  too_large: 'too_large',
}

export const refuseFor = ({ type, message }: FileProblem): Refusal =>
  refuse(codes[type] ?? 'invalid', message)

/** "permission denied", without the call and the absolute path that Node adds. */
export const causeOf = (error: unknown): string =>
  (error as Error).message.replace(/^\w+: |, \w+( '.*)?$/gs, '')

function failure(path: string, error: unknown): FileProblem {
  const { code } = error as NodeJS.ErrnoException
  return code === 'ENOENT' || code === 'ENOTDIR'
    ? problem('missing', path, 'does not exist. It was moved or deleted, or is on another branch.')
    : problem('unreadable', path, `cannot be read: ${causeOf(error)}.`)
}

/** Differs whenever the path leads to other content, as far as the disk's clock can tell. */
export function stampOf(path: string): string {
  try {
    const stats = fs.statSync(path, { bigint: true, throwIfNoEntry: false })
    return stats ? `${stats.ino}:${stats.size}:${stats.mtimeNs}:${stats.ctimeNs}` : 'ENOENT'
  } catch (error) {
    return causeOf(error)
  }
}

/** Stays the same when the file is moved. The time of birth tells it from a later file with the same number. */
export function inodeOf(path: string): string | undefined {
  const stats = attempt(() => fs.statSync(path, { bigint: true }))
  return stats?.birthtimeNs ? `${stats.dev}:${stats.ino}:${stats.birthtimeNs}` : undefined
}

/** The size of a regular file of at most `limit` bytes. */
export function measure(path: string, limit = Number.POSITIVE_INFINITY): { size: number } | FileProblem {
  try {
    const stats = fs.statSync(path)
    if (stats.isDirectory()) return problem('folder', path, 'is a folder. Choose a file in it.')
    if (!stats.isFile())
      return problem('special', path, 'is a pipe, a socket or a device, and is never opened.')
    if (stats.size <= limit) return { size: stats.size }
    const size = Math.ceil((stats.size / 2 ** 20) * 10) / 10
    return problem('too_large', path, `holds ${size} MB, and the limit is ${limit / 2 ** 20} MB.`)
  } catch (error) {
    return failure(path, error)
  }
}

export function readBytes(path: string, limit: number): Buffer | FileProblem {
  const measured = measure(path, limit)
  if (isProblem(measured)) return measured
  try {
    // Were the file swapped for a pipe just now, a plain open would never return.
    const descriptor = fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK)
    try {
      return fs.readFileSync(descriptor)
    } finally {
      fs.closeSync(descriptor)
    }
  } catch (error) {
    return failure(path, error)
  }
}

export const isText = (bytes: Buffer): boolean => !bytes.includes(0) && isUtf8(bytes)

/** The bytes of a file that an editor can hold, and write back unchanged. */
export function readTextBytes(path: string): Buffer | FileProblem {
  const bytes = readBytes(path, limits.editableFileBytes)
  if (isProblem(bytes) || isText(bytes)) return bytes
  return bytes.includes(0)
    ? problem('binary', path, 'is binary, or UTF-16. Only UTF-8 text can be edited here.')
    : problem('not_utf8', path, 'is not UTF-8. Convert it to UTF-8 to edit it here.')
}

export function isWritable(path: string): boolean {
  try {
    fs.accessSync(path, fs.constants.W_OK)
    // The superuser may write anything, but a file that nobody may write is meant to stay as it is.
    return (fs.statSync(path).mode & 0o222) !== 0
  } catch {
    return false
  }
}

/** Never replaces a file. */
export function writeNewFile(path: string, bytes: Uint8Array): Refusal | undefined {
  try {
    fs.mkdirSync(dirname(path), { recursive: true })
    fs.writeFileSync(path, bytes, { flag: 'wx', flush: true })
  } catch (error) {
    return refuse('conflict', `The file could not be created: ${causeOf(error)}.`)
  }
}
