import { isRefusal, type Refusal, refuse } from '@wireroom/rules'
import { git } from '../kinds/git/git.ts'

/** Long enough for a hook that runs the tests. */
const pushSeconds = 300
/** git has no terminal here, but could still open a dialog on the runner's screen, where nobody may be. */
const noDialogs = { GIT_ASKPASS: '', SSH_ASKPASS_REQUIRE: 'never', GCM_INTERACTIVE: 'never' }

/** The one that git's settings name for this branch, or else `origin`, or else the only one. */
export async function remoteFor(root: string, branch: string): Promise<string | undefined> {
  const listed = await git(root, ['remote'])
  if (isRefusal(listed) || !listed) return undefined
  const remotes = listed.split('\n')
  if (remotes.length === 1) return remotes[0]
  const named = await git(root, ['for-each-ref', '--format=%(push:remotename)', `refs/heads/${branch}`])
  return remotes.find((name) => name === named) ?? remotes.find((name) => name === 'origin')
}

/** Pushes one commit to the remote's branch of the same name. Nothing here can force. */
export async function push(
  root: string,
  { head, branch, remote }: { head: string; branch: string; remote: string },
  signal: AbortSignal,
): Promise<Refusal | undefined> {
  const args = ['push', '--no-follow-tags', '--', remote, `${head}:refs/heads/${branch}`]
  const pushed = await git(root, args, { seconds: pushSeconds, variables: noDialogs, signal })
  if (!isRefusal(pushed)) return undefined
  return refuse(pushed.code, `The push to ${remote} failed.\n${pushed.message}`)
}
