// What a sandbox has of the user's: toolchains, settings without their secrets, and whatever has been lent.
import { join } from 'node:path'
import type { Loan } from '@wireroom/protocol'
import { quote } from '../../platform/system/commands.ts'
import type { Environment } from '../../platform/system/environment.ts'
import type { GeneratedFiles } from './files.ts'
import { credentialsFor, lendSigning, lendSsh, sshTarget } from './git-logins.ts'
import { type GitSetting, globalGitConfig, namesFile, remotesIn } from './git-settings.ts'
import { homeOf, inHome } from './machine.ts'
import type { Mounts } from './mounts.ts'
import { readText, registryAddresses, registrySettings } from './registries.ts'
import { ordinaryVariables } from './variables.ts'

export interface Furnishing {
  mounts: Mounts
  files: GeneratedFiles
  env: Environment
  project: string
  gitSettings: GitSetting[]
  loans: Loan[]
}

/** Fills the home folder. Answers with the sandbox's variables, and the addresses that the user has configured. */
export async function furnishHome(
  furnishing: Furnishing,
): Promise<{ variables: Environment; endpoints: string[] }> {
  const { mounts, files, env, loans } = furnishing
  const home = homeOf(env)
  const write = (path: string, text: string) => mounts.put('copy', files.pathOf(text), path)
  const lent = (kind: Loan['kind']) =>
    loans.filter((loan) => loan.kind === kind).map(({ name }) => inHome(env, name))

  // The user's start-up files often export keys. Without them, a login shell would lose the PATH to the system's.
  const profile = files.pathOf(`export PATH=${quote(env.PATH ?? '')}\n`)
  for (const name of ['.profile', '.zprofile']) mounts.put('read', profile, join(home, name))
  // pnpm would otherwise keep its store in the checkout, to be on the same mount.
  const store = files.pathOf(`store-dir=${join(home, '.local/share/pnpm/store')}\n`)
  mounts.put('read', store, join(env.XDG_CONFIG_HOME || join(home, '.config'), 'pnpm/rc'))

  // It chooses the tools' versions, and its `env` table often holds keys.
  const mise = join(env.XDG_CONFIG_HOME || join(home, '.config'), 'mise/config.toml')
  const tables = readText(mise)
    .split(/^(?=\[)/m)
    .filter((table) => /^\[(tools|settings|alias)\b/.test(table))
  if (tables.length > 0) write(mise, tables.join(''))

  const registries = registrySettings(env)
  for (const { path, place, text, harmless } of registries) {
    write(place, lent('read').includes(path) ? text : harmless)
    mounts.show(...(/^cafile\s*=\s*(\/.*?)\s*$/m.exec(text)?.slice(1) ?? []))
  }
  const forGit = await furnishGit(furnishing, lent('git'))

  mounts.add('read', ...lent('read').filter((path) => !registries.some((file) => file.path === path)))
  mounts.add('write', ...lent('write'))
  const borrowed = Object.entries(env).filter(([name]) => lent('variable').includes(name))
  return {
    variables: { ...ordinaryVariables(env), ...forGit.variables, ...Object.fromEntries(borrowed) },
    endpoints: [...registryAddresses(env, registries), ...forGit.endpoints],
  }
}

async function furnishGit(
  { mounts, files, env, project, gitSettings }: Furnishing,
  lent: string[],
): Promise<{ variables: Environment; endpoints: string[] }> {
  const home = homeOf(env)
  const remotes = remotesIn(gitSettings)
  const overSsh = await Promise.all(
    remotes.filter((url) => url.startsWith('ssh:')).map((url) => sshTarget(env, url)),
  )
  const named = gitSettings.filter(({ name }) => namesFile.test(name)).map(({ value }) => inHome(env, value))
  const folder = join(env.XDG_CONFIG_HOME || join(home, '.config'), 'git')
  mounts.show(
    join(folder, 'ignore'),
    join(folder, 'attributes'),
    ...named.filter((path) => path.startsWith('/')),
  )

  const credentials = lent.includes('credentials') ? await credentialsFor(project, remotes) : ''
  if (credentials) mounts.put('copy', files.pathOf(credentials), join(home, '.git-credentials'))
  const helper = credentials ? [{ name: 'credential.helper', value: 'store' }] : []
  mounts.put('copy', files.pathOf(globalGitConfig(gitSettings, helper)), join(home, '.gitconfig'))

  // With no key, signing would fail every commit. These beat the repository's own settings too.
  const unsigned = {
    ...{ GIT_CONFIG_COUNT: '2', GIT_CONFIG_KEY_0: 'commit.gpgSign', GIT_CONFIG_VALUE_0: 'false' },
    ...{ GIT_CONFIG_KEY_1: 'tag.gpgSign', GIT_CONFIG_VALUE_1: 'false' },
  }
  const variables = {
    ...(lent.includes('signing') ? await lendSigning(mounts, files, env, gitSettings) : unsigned),
    ...(lent.includes('ssh') &&
      (await lendSsh(
        mounts,
        env,
        overSsh.flatMap(({ keys }) => keys),
      ))),
  }
  return {
    variables,
    endpoints: [
      ...remotes.filter((url) => !url.startsWith('ssh:')),
      ...overSsh.map(({ address }) => address),
    ],
  }
}
