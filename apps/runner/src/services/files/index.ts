import { join } from 'node:path'
import { runnerFiles } from '@wireroom/protocol'
import type { Workspace } from '../../core/workspace/workspace.ts'
import { Store } from '../../platform/store/store.ts'
import type { Worktrees } from '../worktrees/worktrees.ts'
import { AgentFiles } from './agent-files.ts'
import { serveBrowsing } from './browsing.ts'
import { Checkouts } from './checkouts.ts'
import { serveEditing } from './editing.ts'
import { Files } from './files.ts'
import { watchGuardedSources } from './guarded-sources.ts'
import { rescueTyping } from './rescue.ts'
import { RoomStore } from './room-store.ts'
import { serveUploads } from './uploads.ts'

/** What the File, Specification and Code kinds stand on. */
export interface ProjectFiles {
  files: Files
  agentFiles: AgentFiles
}

export function serveProjectFiles(workspace: Workspace, worktrees: Worktrees): ProjectFiles {
  const { data, log } = workspace
  // Apart from the runner's store, so that no backup holds the project's files. It is written at each save.
  const store = new Store(join(data, runnerFiles.openFiles), 'NORMAL')
  store.onFault = (err) => log.error({ err }, 'The store of open files could not be written')
  const files = new Files(new Checkouts(workspace, worktrees), new RoomStore(store), (err) =>
    log.error({ err }, 'A change on disk was not taken in'),
  )
  workspace.onStop(() => {
    for (const room of files.close()) rescueTyping(workspace, room)
  })
  serveEditing(workspace, files)
  serveBrowsing(workspace, files)
  serveUploads(workspace, files)
  watchGuardedSources(workspace, files)
  files.resume()
  return { files, agentFiles: new AgentFiles(workspace, files) }
}
