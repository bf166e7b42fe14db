import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { ChangedFile, FileChange, GitStatus } from '@wireroom/protocol'
import { isRefusal, type Refusal } from '@wireroom/rules'
import { git, gitOutput, notInSubmodules } from './git.ts'

export const filesListed = 2000
const changes: Record<string, FileChange> = {
  A: 'added',
  C: 'added',
  M: 'modified',
  T: 'modified',
  D: 'deleted',
  R: 'renamed',
}
/** How many fields come before the path, by the kind of entry. */
const fieldsBeforePath: Record<string, number> = { '1': 8, '2': 9, u: 10, '?': 1 }
/** What git keeps in its folder while each is under way. The first that is there counts. */
const traces = [
  ['rebase-apply/applying', 'am'],
  ['rebase-apply', 'rebase'],
  ['rebase-merge', 'rebase'],
  ['MERGE_HEAD', 'merge'],
  ['CHERRY_PICK_HEAD', 'cherry-pick'],
  ['REVERT_HEAD', 'revert'],
  ['BISECT_LOG', 'bisect'],
] as const

export async function unfinishedIn(root: string): Promise<GitStatus['unfinished']> {
  const folder = await git(root, ['rev-parse', '--absolute-git-dir'])
  return isRefusal(folder) ? undefined : traces.find(([trace]) => existsSync(join(folder, trace)))?.[1]
}

/** git gives no `counts` for an upstream that has been deleted, or that nobody has pushed yet. */
async function upstreamOf(root: string, name: string, counts?: string): Promise<GitStatus['upstream']> {
  const [ahead = 0, behind = 0] = counts?.match(/\d+/g)?.map(Number) ?? []
  if (counts) return { name, ahead, behind }
  const unpushed = await git(root, ['rev-list', '--count', 'HEAD', '--not', '--remotes', '--'])
  return { name, ahead: isRefusal(unpushed) ? 0 : Number(unpushed), behind: 0, gone: true }
}

/** `raw` also holds the id of each staged file's content. */
export async function readStatus(root: string): Promise<{ status: GitStatus; raw: string } | Refusal> {
  const args = [
    'status',
    '--porcelain=v2',
    '--branch',
    '--ahead-behind',
    '--untracked-files=all',
    notInSubmodules,
    '-z',
  ]
  const [output, unfinished] = await Promise.all([
    gitOutput(root, args, { maxBytes: 1024 * 1024 }),
    unfinishedIn(root),
  ])
  if (isRefusal(output)) return output

  const headers = new Map<string, string>()
  const files: ChangedFile[] = []
  const entries = output.text.split('\0').slice(0, -1).values()
  for (const entry of entries) {
    const fields = entry.split(' ')
    const [type = '', code = ''] = fields
    const path = fields.slice(fieldsBeforePath[type] ?? 2).join(' ')
    if (type === '#') headers.set(code, path)
    else if (type === '?') files.push({ path, unstaged: 'untracked' })
    else if (type === 'u') files.push({ path, unstaged: 'conflicted' })
    else {
      const from = type === '2' ? entries.next().value : undefined
      files.push({ path, from, staged: changes[code.charAt(0)], unstaged: changes[code.charAt(1)] })
    }
  }

  const [branch, head, name, counts] = ['head', 'oid', 'upstream', 'ab'].map((key) =>
    headers.get(`branch.${key}`),
  )
  const status: GitStatus = {
    branch: branch === '(detached)' ? undefined : branch,
    head: head === '(initial)' ? undefined : head,
    upstream: name ? await upstreamOf(root, name, counts) : undefined,
    unfinished,
    files: files.slice(0, filesListed),
    limited: output.cut || files.length > filesListed || undefined,
  }
  return { status, raw: output.text }
}

export async function statusOf(root: string): Promise<GitStatus | Refusal> {
  const read = await readStatus(root)
  return isRefusal(read) ? read : read.status
}
