// For `wireroom backup`: saves the work in one runner's worktrees to another folder, and prints what became of each.
import { copyFileSync, existsSync, mkdirSync, readdirSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { worktreeName } from '@wireroom/graph'
import { runnerFiles, type SavedWorktrees, savedWorkFile } from '@wireroom/protocol'
import { worktreeRoots } from '../core/workspace/worktree-places.ts'
import { recordNamedBy } from '../services/worktrees/records.ts'
import { saveWork } from '../services/worktrees/saved-work.ts'

const [data = '', target = ''] = process.argv.slice(2)
const namesIn = (folder: string) => (existsSync(join(data, folder)) ? readdirSync(join(data, folder)) : [])
const report: SavedWorktrees = { saved: [], failed: [] }

const isName = (name: string) => worktreeName.safeParse(name).success

const rootOf = worktreeRoots(data)
const names = [runnerFiles.worktrees, runnerFiles.outerWorktrees].flatMap(namesIn).filter(isName)

for (const name of new Set(names)) {
  const root = rootOf(name)
  const record = recordNamedBy(root)
  // git writes the index last. Until then, the files that are still to come would count as deleted.
  if (!record || (existsSync(record) && !existsSync(join(record, 'index')))) continue
  const refusal = await saveWork(root, join(target, savedWorkFile(name)))
  if (refusal) report.failed.push({ path: root, problem: refusal.message })
  else report.saved.push(name)
}

// These came out of a backup, and no worktree has taken them up yet.
for (const name of namesIn(runnerFiles.savedWork).map((file) => basename(file, '.bundle'))) {
  const file = savedWorkFile(name)
  if (!isName(name) || report.saved.includes(name) || !existsSync(join(data, file))) continue
  mkdirSync(dirname(join(target, file)), { recursive: true })
  copyFileSync(join(data, file), join(target, file))
  report.saved.push(name)
}
console.log(JSON.stringify(report))
