import type { ChangedFile, FileChange, GitStatus } from '@wireroom/protocol'
import { isRefusal, type Refusal } from '@wireroom/rules'
import { gitOutput, notInSubmodules } from './git.ts'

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

/** `raw` also holds the id of each staged file's content. */
export async function readStatus(root: string): Promise<{ status: GitStatus; raw: string } | Refusal> {
  const args = ['status', '--porcelain=v2', '--branch', '--untracked-files=all', notInSubmodules, '-z']
  const output = await gitOutput(root, args, { maxBytes: 1024 * 1024 })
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
  const [ahead = 0, behind = 0] = counts?.match(/\d+/g)?.map(Number) ?? []
  const status: GitStatus = {
    branch: branch === '(detached)' ? undefined : branch,
    head: head === '(initial)' ? undefined : head,
    upstream: name ? { name, ahead, behind } : undefined,
    files: files.slice(0, filesListed),
    limited: output.cut || files.length > filesListed || undefined,
  }
  return { status, raw: output.text }
}

export async function statusOf(root: string): Promise<GitStatus | Refusal> {
  const read = await readStatus(root)
  return isRefusal(read) ? read : read.status
}
