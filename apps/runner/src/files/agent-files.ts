import { limits, type NodeId, plainText } from '@wireroom/graph'
import { isRefusal, type Refusal, refuse } from '@wireroom/rules'
import type { WithImage } from '../gate/tool.ts'
import type { Workspace } from '../workspace/workspace.ts'
import { type FileNode, sourceOf } from './bounds.ts'
import { merge } from './difference.ts'
import { isProblem, mediaTypeOf, readBytes, refuseFor } from './disk.ts'
import type { Files } from './files.ts'
import { asEdited } from './text-file.ts'

export const textArgument = plainText(limits.editableFileBytes)

/** What a tool that replaces a file's text tells an agent about other writers. */
export const mergePromise =
  'What others changed since you last read it is kept. If they changed the same words, the call is refused.'

/** The images that models take. */
const imageTypes = ['image/png', 'image/jpeg', 'image/gif', 'image/webp']

/** The part of a file that an agent reads and writes, and what comes before it. */
export type Split = (text: string) => { head: string; part: string } | Refusal

const wholeFile: Split = (part) => ({ head: '', part })

/** Agents' reads and writes. It remembers what each agent last saw, because that is what its next write edits. */
export class AgentFiles {
  readonly #get
  readonly #put

  constructor(
    private readonly workspace: Workspace,
    private readonly files: Files,
  ) {
    const { store, graph } = workspace
    store.migrate('file_readings', [
      `CREATE TABLE file_readings (
         agent TEXT NOT NULL, node TEXT NOT NULL, path TEXT NOT NULL, text TEXT, PRIMARY KEY (agent, node)) STRICT`,
    ])
    this.#get = store.db.prepare<[NodeId, NodeId], { path: string; text: string | null }>(
      'SELECT path, text FROM file_readings WHERE agent = ? AND node = ?',
    )
    this.#put = store.db.prepare('REPLACE INTO file_readings VALUES (?, ?, ?, ?)')
    const existing = 'SELECT value FROM json_each(@ids)'
    store.db
      .prepare(`DELETE FROM file_readings WHERE agent NOT IN (${existing}) OR node NOT IN (${existing})`)
      .run({ ids: JSON.stringify([...graph.nodes.keys()]) })
    const follow = store.db.prepare('UPDATE file_readings SET path = ? WHERE path = ?')
    files.on('moved', (from, to) => follow.run(to, from))
  }

  /** Text, or an image. */
  read(agent: NodeId, node: FileNode): ({ path: string; text?: string } & WithImage) | Refusal {
    const path = sourceOf(this.workspace.sources, node)
    if (isRefusal(path)) return path
    const real = this.files.real(path)
    const mimeType = imageTypes.find((type) => type === mediaTypeOf(real))
    if (mimeType) {
      const bytes = readBytes(real, limits.editableFileBytes)
      return isProblem(bytes)
        ? refuseFor(bytes)
        : { path, image: { mimeType, data: bytes.toString('base64') } }
    }
    const text = this.files.read(path)
    if (isRefusal(text)) return text
    this.saw(agent, node.id, path, text)
    return { path, text }
  }

  /** `merged` tells the agent that the file holds more than it wrote. */
  write(
    agent: NodeId,
    node: FileNode,
    given: string,
    split = wholeFile,
  ): { path: string; merged: boolean } | Refusal {
    const path = sourceOf(this.workspace.sources, node)
    if (isRefusal(path)) return path
    const seen = this.#get.get(agent, node.id)
    if (seen && seen.path !== path) {
      const message = `The Node now shows "${path}", and no longer "${seen.path}". Nothing was written. Another write goes to "${path}".`
      this.saw(agent, node.id, path)
      return refuse('conflict', message, { node: node.id })
    }

    const written = asEdited(given)
    let merged = false
    const refusal = this.files.change(path, (text) => {
      const now = split(text)
      if (isRefusal(now)) return now
      const result = merge(seen?.text ?? now.part, now.part, written)
      merged = result.text !== written
      if (!result.clashed) return now.head + result.text
      const message = `Someone has changed the same part of "${path}" since you read it. Read it again, and keep what they wrote.`
      return refuse('conflict', message, { node: node.id })
    })
    if (refusal) return refusal
    this.saw(agent, node.id, path, written)
    return { path, merged }
  }

  /** Without `text`, the agent knows which file the Node shows, and keeps what it had read of that file. */
  saw(agent: NodeId, node: NodeId, path: string, text?: string): void {
    const seen = this.#get.get(agent, node)
    if (seen?.path !== path || (text !== undefined && text !== seen.text))
      this.#put.run(agent, node, path, text ?? null)
  }
}
