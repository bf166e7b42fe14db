import type { Workspace } from '../workspace/workspace.ts'
import type { Worktrees } from '../worktrees/worktrees.ts'
import { AgentFiles } from './agent-files.ts'
import { serveBrowsing } from './browsing.ts'
import { Checkouts } from './checkouts.ts'
import { serveEditing } from './editing.ts'
import { Files } from './files.ts'
import { watchGuardedSources } from './guarded-sources.ts'
import { rescueTyping } from './rescue.ts'
import { serveUploads } from './uploads.ts'

/** What the File, Specification and Code kinds stand on. */
export interface ProjectFiles {
  files: Files
  agentFiles: AgentFiles
}

export function serveProjectFiles(workspace: Workspace, worktrees: Worktrees): ProjectFiles {
  const files = new Files(new Checkouts(workspace, worktrees), (err) =>
    workspace.log.error({ err }, 'A change on disk was not taken in'),
  )
  workspace.onStop(() => {
    for (const room of files.close()) rescueTyping(workspace, room)
  })
  serveEditing(workspace, files)
  serveBrowsing(workspace, files)
  serveUploads(workspace, files)
  watchGuardedSources(workspace, files)
  return { files, agentFiles: new AgentFiles(workspace, files) }
}
