// A worktree's submodules are cloned from the main checkout's. An address in `.gitmodules` may be an agent's choice,
// so none is ever dialled.
import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { isInside } from '@wireroom/node/paths'
import { isRefusal } from '@wireroom/rules'
import { type GitOptions, git } from '../../platform/git/git.ts'
import { withoutHooks } from '../../platform/git/hooks.ts'
import { gitlinksOf, submoduleNames } from '../../platform/git/nested.ts'
import { realPathOf } from '../../platform/system/sources.ts'
import { checkoutSeconds } from './checkouts.ts'
import { recordNamedBy, relinkSubmodule } from './records.ts'

/** Where a git folder keeps a submodule's, if it has that. One inside another's is a sandbox's work. */
export function moduleIn(gitFolder: string, name: string | undefined): string | undefined {
  const modules = realPathOf(join(gitFolder, 'modules'))
  const folder = join(modules, name ?? '')
  const isRepository = (path: string) => existsSync(join(path, 'HEAD'))
  if (folder === modules || !isInside(folder, modules) || !isRepository(folder)) return undefined
  for (let above = dirname(folder); above !== modules; above = dirname(above))
    if (isRepository(above)) return undefined
  return folder
}

/** The main checkout, or one of its submodules. */
interface Source {
  top: string
  gitFolder: string
}

/** `git submodule add` leaves a repository that was there already with its own `.git`, which a sandbox can write. */
const notAbsorbed = (path: string) =>
  `The submodule ${path} is empty. Run "git submodule absorbgitdirs" in the main checkout, and make the worktree again.`

/** Checks out those that the main checkout has, and theirs. Answers with what failed. */
export async function addSubmodules(root: string, main: Source, options: GitOptions): Promise<string[]> {
  const gitlinks = existsSync(join(root, '.gitmodules')) ? await gitlinksOf(root) : new Map()
  if (isRefusal(gitlinks)) return [gitlinks.message]
  const problems: string[] = []
  for (const [path, name] of gitlinks.size > 0 ? await submoduleNames(root) : []) {
    if (!gitlinks.has(path) || name.includes('=')) continue
    const gitFolder = moduleIn(main.gitFolder, name)
    if (!gitFolder) {
      if (existsSync(join(main.top, path, '.git'))) problems.push(notAbsorbed(path))
      continue
    }
    const source = { top: join(main.top, path), gitFolder }
    const settings = [`submodule.${name}.url=${source.gitFolder}`, `submodule.${name}.active=true`].flatMap(
      (each) => ['-c', each],
    )
    const variables = { ...options.variables, GIT_ALLOW_PROTOCOL: 'file' }
    const args = [
      ...withoutHooks,
      ...settings,
      'submodule',
      '--quiet',
      'update',
      '--checkout',
      '--force',
      '--',
      `:(literal)${path}`,
    ]
    const updated = await git(root, args, {
      ...options,
      variables,
      seconds: checkoutSeconds,
      runsScripts: true,
    })
    const folder = join(root, path)
    if (isRefusal(updated))
      problems.push(`The submodule ${path} could not be checked out. ${updated.message}`)
    if (!recordNamedBy(folder)) continue
    const url = await git('/', ['config', '--file', join(source.gitFolder, 'config'), 'remote.origin.url'])
    if (!isRefusal(url)) await git(folder, ['config', '--', 'remote.origin.url', url])
    problems.push(...(await addSubmodules(folder, source, options)))
  }
  return problems
}

/** After the worktree or the project has moved. */
export async function relinkSubmodules(root: string, gitFolder: string): Promise<void> {
  for (const [path, name] of await submoduleNames(root)) {
    const [folder, module] = [join(root, path), moduleIn(gitFolder, name)]
    if (
      !module ||
      !isInside(folder, root) ||
      folder === root ||
      realPathOf(folder) !== folder ||
      !recordNamedBy(folder)
    )
      continue
    await relinkSubmodule(folder, module)
    await relinkSubmodules(folder, module)
  }
}
