import { join, sep } from 'node:path'

/** Whether the path is the folder or lies below it. Both must be absolute, and no link is followed. */
export function isInside(path: string, folder: string): boolean {
  return `${path}${sep}`.startsWith(join(folder, sep))
}
