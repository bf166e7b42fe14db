import { setImmediate } from 'node:timers/promises'
import type { NodeId } from '@wireroom/graph'
import { isRefusal } from '@wireroom/rules'
import { insideProject } from '../../files/bounds.ts'
import { isProblem, readTextBytes } from '../../files/disk.ts'
import type { Files } from '../../files/files.ts'
import { isMarkdown, projectFiles } from '../../files/project.ts'
import { decodeText } from '../../files/text-file.ts'
import type { Workspace } from '../../workspace/workspace.ts'
import { readSpec } from './front-matter.ts'

/** The identity that each Specification's file last had, by which the file is found again after a move. */
export class Identities {
  readonly #get
  readonly #put

  constructor(
    private readonly workspace: Workspace,
    private readonly files: Files,
  ) {
    const { store } = workspace
    store.migrate('specs', [
      'CREATE TABLE spec_identities (node TEXT PRIMARY KEY, path TEXT NOT NULL, id TEXT NOT NULL) STRICT',
    ])
    this.#get = store.db
      .prepare<[NodeId, string], string>('SELECT id FROM spec_identities WHERE node = ? AND path = ?')
      .pluck()
    this.#put = store.db.prepare('REPLACE INTO spec_identities VALUES (?, ?, ?)')
  }

  /** Undefined once a person has pointed the Node at another path, which it should then not leave. */
  of(node: NodeId, path: string): string | undefined {
    return this.#get.get(node, path)
  }

  remember(node: NodeId, path: string, id: string): void {
    if (this.of(node, path) !== id) this.#put.run(node, path, id)
  }

  /** Whether a Specification on the Canvas has this identity in another file. */
  isElsewhere(id: string, path: string): boolean {
    return this.workspace.graph.ofKind('spec').some(({ id: node, config: { path: other } }) => {
      if (other === undefined || this.of(node, other) !== id) return false
      return this.files.real(other) !== this.files.real(path) && this.#holds(other, id)
    })
  }

  /** The project's Markdown files that have the identity, one path for each. */
  async search(id: string): Promise<string[]> {
    const { project, sources } = this.workspace
    const found = new Set<string>()
    for (const path of (await projectFiles(project)).filter(isMarkdown)) {
      await setImmediate()
      if (this.#holds(path, id) && !isRefusal(insideProject(sources, path)))
        found.add(sources.resolve(path).real)
    }
    return [...found]
  }

  #holds(path: string, id: string): boolean {
    const bytes = readTextBytes(this.files.real(path))
    if (isProblem(bytes) || !bytes.includes(id)) return false
    const spec = readSpec(decodeText(bytes).text)
    return !isRefusal(spec) && spec.id === id
  }
}
