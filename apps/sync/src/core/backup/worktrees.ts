import { execFile } from 'node:child_process'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { nodePath } from '@wireroom/node/node-path'
import { runnerFiles, type SavedWorktrees } from '@wireroom/protocol'
import type { Contents } from './archive.ts'

/** The runner's own program does it, as seen from a bundle in `apps/sync/dist`. */
const program = fileURLToPath(new URL('../../runner/dist/save-worktrees.js', import.meta.url))

/** Saves the work in each runner's worktrees to the place in `scratch` that it has in a data folder. */
export async function saveWorktrees(
  data: string,
  runners: string[],
  scratch: string,
): Promise<{ worktrees: Contents['worktrees']; failed: SavedWorktrees['failed'] }> {
  const worktrees: Contents['worktrees'] = []
  const failed: SavedWorktrees['failed'] = []
  for (const runner of runners) {
    const [from, to] = [join(data, 'runners', runner), join(scratch, 'runners', runner)]
    const folders = [runnerFiles.worktrees, runnerFiles.outerWorktrees, runnerFiles.savedWork]
    if (!folders.some((name) => existsSync(join(from, name)))) continue
    const { stdout } = await promisify(execFile)(nodePath, [program, from, to])
    const report: SavedWorktrees = JSON.parse(stdout)
    worktrees.push(...report.saved.map((name) => ({ runner, name })))
    failed.push(...report.failed)
  }
  return { worktrees, failed }
}
