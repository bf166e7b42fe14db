// Finding damage in what is stored, before anything relies on it.
import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { runnerFiles } from '@wireroom/protocol'
import { damageOf } from '@wireroom/protocol/damage'
import Sqlite from 'better-sqlite3'
import { createDecoder, hasContent } from 'lib0/decoding'
import * as Y from 'yjs'
import type { StoredUpdate } from './updates.ts'

/** It is never opened without the damaged part, which may have been what cut a wire or set a Guardrail. */
export class DamagedCanvas extends Error {}

/** Throws a `DamagedCanvas` unless the updates make a whole document. */
export function readStored(stored: StoredUpdate[]): Y.Doc {
  const doc = new Y.Doc()
  doc.transact(() => {
    for (const { sequence, data } of stored) {
      if (!applyWhole(doc, data)) throw new DamagedCanvas(`row ${sequence} of its updates cannot be read`)
    }
  })
  if (doc.store.pendingStructs) throw new DamagedCanvas('some of its updates are missing')
  return doc
}

/** Garbage can pass for a short update, with bytes left over. */
function applyWhole(doc: Y.Doc, update: Uint8Array): boolean {
  const decoder = createDecoder(update)
  try {
    Y.readUpdate(decoder, doc)
    return !hasContent(decoder)
  } catch {
    return false
  }
}

/** A sentence for each damaged store or Canvas in a data folder. Its servers may be running. */
export function damageIn(
  data: string,
  runnerStores: string[] = [runnerFiles.store, runnerFiles.outbox, runnerFiles.secrets],
): string[] {
  const [store, runners] = [join(data, 'sync/sync.db'), join(data, 'runners')]
  const folders = existsSync(runners)
    ? readdirSync(runners, { withFileTypes: true }).filter((entry) => entry.isDirectory())
    : []
  const others = folders.flatMap(({ name }) => runnerStores.map((file) => join(runners, name, file)))
  return [damageOf(store) ?? damagedCanvases(store), ...others.map((path) => damageOf(path) ?? [])].flat()
}

function damagedCanvases(path: string): string[] {
  if (!existsSync(path)) return []
  const file = new Sqlite(path, { readonly: true })
  try {
    const updates = file.prepare<[string], StoredUpdate>(
      'select sequence, data from updates where workspace = ? order by sequence',
    )
    const workspaces = file.prepare<[], { id: string; name: string }>('select id, name from workspaces').all()
    return workspaces.flatMap(({ id, name }) => {
      try {
        readStored(updates.all(id))
        return []
      } catch (error) {
        return `The Canvas of "${name}" in ${path} is damaged (${(error as Error).message}).`
      }
    })
  } finally {
    file.close()
  }
}
