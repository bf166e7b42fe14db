// Reading commits and diffs. The options here make the output the same whatever the user has configured.
import type { Commit, Diff } from '@wireroom/protocol'
import { isRefusal, type Refusal } from '@wireroom/rules'
import { commitOf, fieldsOf, git, gitOutput, notInSubmodules, pathspecs, type Range, rangeOf } from './git.ts'
import { excluding, secretsAmong, stagedSecrets, strayedSecrets, union } from './secret-files.ts'

export const diffBytes = 1024 * 1024
const newFilesShown = 100
export const plainDiff = [
  '--no-color',
  '--no-ext-diff',
  '--no-textconv',
  '--submodule=short',
  '--src-prefix=a/',
  '--dst-prefix=b/',
]
const commitFormat = [
  '--format=%H%n%aN%n%aI%n%D%n%s%n%b',
  '-z',
  '--no-color',
  '--decorate=full',
  '--encoding=UTF-8',
]

export interface Reader {
  /** Whether uncommitted files that look like secrets are shown. */
  seesSecrets: boolean
}

async function commitsOf(root: string, args: string[]): Promise<(Commit & { body: string })[] | Refusal> {
  const output = await git(root, ['log', ...commitFormat, ...args])
  if (isRefusal(output)) return output
  return output
    .split('\0')
    .filter(Boolean)
    .map((record) => {
      const [id = '', author = '', at = '', names = '', subject = '', ...body] = record.split('\n')
      const refs = names
        .split(', ')
        .flatMap((name) => /refs\/(?:heads|remotes|tags)\/(.*)/.exec(name)?.[1] ?? [])
      return {
        id,
        author,
        at,
        subject,
        refs: refs.filter((name) => !name.endsWith('/HEAD')),
        body: body.join('\n').trim(),
      }
    })
}

const spelled = ({ from, dots, to }: Range) => from + dots + to

/** Empty before the first commit. */
export async function log(
  root: string,
  { ref, path, limit, skip }: { ref?: string; path?: string; limit: number; skip: number },
): Promise<{ commits: Commit[] } | Refusal> {
  const start = (await rangeOf(root, ref)) ?? (await commitOf(root, ref ?? 'HEAD'))
  if (isRefusal(start)) return ref === undefined && start.code === 'not_found' ? { commits: [] } : start
  const commits = await commitsOf(root, [
    `--max-count=${limit}`,
    `--skip=${skip}`,
    typeof start === 'string' ? start : spelled(start),
    ...pathspecs(path ? [path] : []),
  ])
  return isRefusal(commits) ? commits : { commits: commits.map(({ body, ...commit }) => commit) }
}

/** A merge is compared with its first parent. */
export async function show(
  root: string,
  { ref, paths }: { ref: string; paths?: string[] },
  { seesSecrets }: Reader,
): Promise<(Commit & Diff & { body: string }) | Refusal> {
  const id = await commitOf(root, ref)
  const commits = isRefusal(id) ? id : await commitsOf(root, ['-1', id, '--'])
  if (isRefusal(commits)) return commits
  const [commit] = commits as [Commit & { body: string }]
  const withheld = seesSecrets ? [] : await strayedSecrets(root, commit.id)
  if (isRefusal(withheld)) return withheld
  const patch = await gitOutput(
    root,
    [
      'show',
      '--format=',
      '-m',
      '--first-parent',
      ...plainDiff,
      commit.id,
      ...pathspecs(paths),
      ...excluding(withheld),
    ],
    { maxBytes: diffBytes },
  )
  return isRefusal(patch)
    ? patch
    : {
        ...commit,
        diff: patch.text,
        limited: patch.cut || undefined,
        ...(withheld.length > 0 && { withheld }),
      }
}

/** Unless only what is staged is asked for, files that git does not track yet are in it too. */
export async function diff(
  root: string,
  { staged, ref, paths }: { staged?: boolean; ref?: string; paths?: string[] },
  { seesSecrets }: Reader,
): Promise<Diff | Refusal> {
  const range = await rangeOf(root, ref)
  if (range) return isRefusal(range) ? range : diffOfRange(root, range, paths, { seesSecrets })
  const base = staged === false && !ref ? undefined : await baseOf(root, ref)
  if (isRefusal(base)) return base
  const sides = [...(staged ? ['--cached'] : []), ...(base ? [base] : [])]
  const listed = staged
    ? ''
    : await git(root, ['ls-files', '-z', '--others', '--exclude-standard', ...pathspecs(paths)])
  if (isRefusal(listed)) return listed
  const withheld = seesSecrets
    ? []
    : union(
        await secretsAmong(root, listed),
        await stagedSecrets(root, paths),
        ref && base ? await strayedSecrets(root, base) : [],
      )
  if (isRefusal(withheld)) return withheld
  const tracked = await gitOutput(
    root,
    ['diff', ...plainDiff, notInSubmodules, ...sides, ...pathspecs(paths), ...excluding(withheld)],
    {
      maxBytes: diffBytes,
    },
  )
  if (isRefusal(tracked)) return tracked

  let { text, cut } = tracked
  // A nested repository is listed as its folder.
  const untracked = fieldsOf(listed).filter((path) => !path.endsWith('/') && !withheld.includes(path))
  for (const path of untracked.slice(0, newFilesShown)) {
    if (cut) break
    // Even after `--`, a lone dash would mean standard input.
    const args = ['diff', ...plainDiff, '--no-index', '--', '/dev/null', path === '-' ? './-' : path]
    const added = await gitOutput(root, args, {
      succeeds: [0, 1],
      maxBytes: Math.max(diffBytes - text.length, 0),
    })
    if (isRefusal(added)) return added
    text += added.text
    cut = added.cut
  }
  return {
    diff: text,
    limited: cut || untracked.length > newFilesShown || undefined,
    ...(withheld.length > 0 && { withheld }),
  }
}

async function diffOfRange(
  root: string,
  range: Range,
  paths: string[] | undefined,
  { seesSecrets }: Reader,
): Promise<Diff | Refusal> {
  const start = range.dots === '..' ? range.from : await git(root, ['merge-base', range.from, range.to])
  if (isRefusal(start)) return start
  const withheld = seesSecrets
    ? []
    : union(await strayedSecrets(root, start), await strayedSecrets(root, range.to))
  if (isRefusal(withheld)) return withheld
  const args = ['diff', ...plainDiff, start, range.to, ...pathspecs(paths), ...excluding(withheld)]
  const patch = await gitOutput(root, args, { maxBytes: diffBytes })
  if (isRefusal(patch)) return patch
  return { diff: patch.text, limited: patch.cut || undefined, ...(withheld.length > 0 && { withheld }) }
}

/** Before the first commit, that is the empty tree. */
async function baseOf(root: string, ref: string | undefined): Promise<string | Refusal> {
  const commit = await commitOf(root, ref ?? 'HEAD')
  return isRefusal(commit) && !ref ? git(root, ['hash-object', '-t', 'tree', '/dev/null']) : commit
}
