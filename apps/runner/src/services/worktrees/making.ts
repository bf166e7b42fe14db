// The steps from nothing to a worktree with all its files. Each can be taken again after the runner was killed.
import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs'
import { dirname } from 'node:path'
import { isRefusal, type Refusal } from '@wireroom/rules'
import { type GitOptions, git } from '../../platform/git/git.ts'
import { addCheckout, type Checkout, discard, fillCheckout } from './checkouts.ts'
import { copyIgnoredHooks } from './ignored-hooks.ts'
import type { Recipe } from './recipes.ts'
import { commonFolderOf, recordOf, relink } from './records.ts'
import { applySavedWork, readSavedWork } from './saved-work.ts'
import { addSubmodules, relinkSubmodules } from './submodules.ts'

interface Making extends GitOptions {
  /** Where a restore puts the worktree's work. */
  savedWork: string
  /** Whether the folder that is there was begun for this worktree. */
  isBegun: boolean
  onBranch(branch: string): void
}

/** The worktree's record, once it and the folder name each other. */
export async function findCheckout({ project, root }: Checkout): Promise<string | undefined> {
  const known = recordOf(root)
  if (known) return known
  const record = await relink(project, root)
  if (record) await relinkSubmodules(root, record)
  return record
}

export async function shareHooks({ project, root }: Checkout): Promise<void> {
  const top = await git(project, ['rev-parse', '--show-toplevel'])
  if (!isRefusal(top)) await copyIgnoredHooks(root, top)
}

/** Answers with what is missing from a worktree that can be worked in all the same. */
export async function makeCheckout(
  checkout: Checkout,
  { base = 'HEAD', branch }: Recipe,
  { savedWork, isBegun, onBranch, ...options }: Making,
): Promise<string[] | Refusal> {
  const { project, root } = checkout
  const [top, gitFolder] = await Promise.all([
    git(project, ['rev-parse', '--show-toplevel']),
    commonFolderOf(project),
  ])
  if (isRefusal(top)) return top
  if (isRefusal(gitFolder)) return gitFolder
  const read = await readSavedWork(project, savedWork)
  const saved = isRefusal(read) ? undefined : read

  const added = isBegun
    ? undefined
    : await addCheckout(checkout, { base: saved?.head ?? base, former: saved?.branch ?? branch })
  if (isRefusal(added)) return added
  // A branch that an agent had switched to is not the worktree's to delete.
  if (added && (added.branch !== saved?.branch || branch === undefined)) onBranch(added.branch)
  const refusal = await fillCheckout(checkout, options)
  if (refusal) {
    await discard(checkout, added?.isNew ? added.branch : undefined)
    return refusal
  }

  const unapplied = isRefusal(read) ? read : saved && (await applySavedWork(root, saved, options))
  const problems = await addSubmodules(root, { top, gitFolder }, options)
  await copyIgnoredHooks(root, top)
  if (unapplied) problems.push(keepSavedWork(savedWork, root, unapplied))
  rmSync(savedWork, { force: true })
  return problems
}

/** A worktree that is made again later must not get this work a second time. */
export function setSavedWorkAside(savedWork: string, root: string): string | undefined {
  if (!existsSync(savedWork)) return undefined
  const kept = `${root}~${Date.now()}.bundle`
  mkdirSync(dirname(kept), { recursive: true })
  renameSync(savedWork, kept)
  return kept
}

function keepSavedWork(savedWork: string, root: string, { message }: Refusal): string {
  const command = `git fetch "${setSavedWorkAside(savedWork, root)}" uncommitted:rescued`
  return `The backup's uncommitted work was not put back. ${message}\nThis puts it on a branch: ${command}`
}
