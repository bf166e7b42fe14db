// Images pasted into a terminal. The program runs on the runner, and cannot see the viewer's clipboard.
import { mkdir, rm, writeFile } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { type NodeId, randomId } from '@wireroom/graph'

const folderOf = (data: string, node: NodeId) => join(data, 'pasted', node)

/** `type` is a media type such as `image/png`. */
export async function keepImage(
  data: string,
  node: NodeId,
  type: string,
  bytes: Uint8Array,
): Promise<string> {
  const path = join(folderOf(data, node), `${randomId()}.${basename(type)}`)
  await mkdir(folderOf(data, node), { recursive: true })
  await writeFile(path, bytes)
  return path
}

export function dropImages(data: string, node: NodeId): Promise<void> {
  return rm(folderOf(data, node), { recursive: true, force: true })
}
