import { isRefusal, type Refusal, refuse } from '@wireroom/rules'
import { git, withGitIn } from './git.ts'
import { withoutHooks } from './hooks.ts'

export const signsCommits = async (root: string): Promise<boolean> =>
  (await git(root, ['config', '--type=bool', '--default=false', 'commit.gpgSign'])) === 'true'

/** A person's commit is made in a sandbox, with the hooks, and their key is not there. So it is signed afterwards. */
export function signLatest(root: string): Promise<Refusal | undefined> {
  return withGitIn(undefined, async () => {
    if (!(await signsCommits(root))) return undefined
    const id = await git(root, ['rev-parse', 'HEAD'])
    const raw = isRefusal(id) ? id : await git(root, ['cat-file', 'commit', id])
    if (isRefusal(id) || isRefusal(raw)) return undefined
    const [head = '', ...message] = raw.split('\n\n')
    if (/^gpgsig/m.test(head)) return undefined

    const [, name = '', email = '', date = ''] = /^author (.*) <(.*)> (.*)$/m.exec(head) ?? []
    const parents = [...head.matchAll(/^parent (\w+)$/gm)].flatMap(([, parent = '']) => ['-p', parent])
    const signed = await git(root, ['commit-tree', '--gpg-sign', ...parents, `${id}^{tree}`], {
      input: `${message.join('\n\n')}\n`,
      variables: { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_AUTHOR_DATE: date },
    })
    const moved = isRefusal(signed)
      ? signed
      : await git(root, [...withoutHooks, 'update-ref', 'HEAD', signed, id])
    return isRefusal(moved)
      ? refuse(moved.code, `It was committed, but could not be signed. ${moved.message}`)
      : undefined
  })
}
