import { execFileSync } from 'node:child_process'
import { statSync } from 'node:fs'

/** Runs git in a folder, as its owner and with none of this machine's configuration. */
export function git(folder: string, ...args: string[]): string {
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' }
  const { uid, gid } = statSync(folder)
  const owner = uid === process.getuid?.() ? {} : { uid, gid }
  return execFileSync('git', args, { ...owner, cwd: folder, env, encoding: 'utf8', stdio: 'pipe' }).trimEnd()
}

/** Makes the folder a repository on `main`, with what it holds as the first commit. Fits `prepare`. */
export function makeRepository({ project }: { project: string }): void {
  git(project, 'init', '--initial-branch=main')
  git(project, 'config', 'user.name', 'Owner')
  git(project, 'config', 'user.email', 'owner@example.com')
  git(project, 'add', '--all')
  git(project, 'commit', '--quiet', '--allow-empty', '--message=Start the project')
}

/** The folder of a named worktree that Wireroom has made. */
export function worktreeFolder(project: string, name: string): string {
  return git(project, 'for-each-ref', '--format=%(worktreepath)', `refs/heads/wireroom/${name}`)
}
