// What git needs to reach a remote or to sign a commit. Each is a loan of its own.
import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { isRefusal } from '@wireroom/rules'
import { git } from '../../platform/git/git.ts'
import { type Environment, trustedEnvironment } from '../../platform/system/environment.ts'
import { runProgram } from '../../platform/system/program.ts'
import type { GeneratedFiles } from './files.ts'
import { type GitSetting, settingOf } from './git-settings.ts'
import { accountHome, homeOf, inHome } from './machine.ts'
import type { Mounts } from './mounts.ts'

const askSeconds = 10
/** A review starts a sandbox every other second, and a helper may be slow or show a dialog. */
const rememberedMs = 5 * 60_000
const remembered = new Map<string, Promise<string>>()

function remember(key: string, ask: () => Promise<string>): Promise<string> {
  if (!remembered.has(key)) setTimeout(() => remembered.delete(key), rememberedMs).unref()
  const answer = remembered.get(key) ?? ask()
  remembered.set(key, answer)
  return answer
}

const ask = (program: string, ...args: string[]) =>
  remember(`${program} ${args}`, async () => {
    const env = await trustedEnvironment()
    return (await runProgram(program, args, { cwd: '/', env, seconds: askSeconds })).output
  })

/** Where an ssh remote really is, after the aliases in the user's ssh settings, and the keys that ssh would try. */
export async function sshTarget(
  env: Environment,
  remote: string,
): Promise<{ address: string; keys: string[] }> {
  const { hostname, port } = new URL(remote)
  const said = await ask('ssh', '-G', ...(port ? ['-p', port] : []), '--', hostname)
  const values = (name: string) =>
    [...said.matchAll(new RegExp(`^${name} (.*)$`, 'gm'))].map(([, value = '']) => value)
  const host = values('hostname')[0] ?? hostname
  const address = `ssh://${host.includes(':') && !host.startsWith('[') ? `[${host}]` : host}:${values('port')[0] ?? (port || 22)}`
  return {
    address,
    keys: values('identityfile').map((key) => key.replace(/^~(?=\/)/, () => accountHome() ?? homeOf(env))),
  }
}

/** The ssh agent and ssh's settings. Private keys are shown only where no agent holds any. */
export async function lendSsh(mounts: Mounts, env: Environment, keys: string[]): Promise<Environment> {
  for (const folder of new Set(
    [homeOf(env), accountHome() ?? homeOf(env)].map((home) => join(home, '.ssh')),
  )) {
    const names = existsSync(folder) ? readdirSync(folder) : []
    mounts.show(
      ...names
        .filter((name) => /^(config|known_hosts)|\.(pub|conf)$/.test(name))
        .map((name) => join(folder, name)),
    )
  }
  const { SSH_AUTH_SOCK } = env
  if (SSH_AUTH_SOCK && /^\d/.test(await ask('ssh-add', '-l'))) return lendSocket(mounts, SSH_AUTH_SOCK)
  mounts.show(...keys)
  return {}
}

function lendSocket(mounts: Mounts, SSH_AUTH_SOCK: string): Environment {
  mounts.add('read', SSH_AUTH_SOCK)
  return { SSH_AUTH_SOCK }
}

/** The public key, and the agent that signs with the private one. */
export async function lendSigning(
  mounts: Mounts,
  files: GeneratedFiles,
  env: Environment,
  settings: GitSetting[],
): Promise<Environment> {
  if (settingOf(settings, 'gpg.format') === 'ssh') {
    const key = inHome(env, settingOf(settings, 'user.signingkey') ?? '')
    if (key.startsWith('/')) mounts.show(key)
    if (env.SSH_AUTH_SOCK) return lendSocket(mounts, env.SSH_AUTH_SOCK)
    // Given a public key and no agent, ssh-keygen looks beside it.
    if (key.startsWith('/')) mounts.show(key.replace(/\.pub$/, ''))
    return {}
  }
  const [own, inside] = [env.GNUPGHOME || join(homeOf(env), '.gnupg'), join(homeOf(env), '.gnupg')]
  await ask('gpgconf', '--launch', 'gpg-agent')
  // The extra socket signs, and gives no key away. gpg looks in the user's runtime folder, if there is one.
  const socket = (await ask('gpgconf', '--list-dirs', 'agent-extra-socket')).trim()
  for (const folder of existsSync(socket) ? [inside, `/run/user/${process.getuid?.()}/gnupg`] : []) {
    mounts.put('read', socket, join(folder, 'S.gpg-agent'))
  }
  // Exported, since each version of gpg keeps its public keys in another way.
  const armoured = await ask('gpg', '--export', '--armor', '--no-emit-version', '--no-comments')
  const keys = Buffer.from(armoured.replace(/^[-=].*$/gm, ''), 'base64')
  mounts.put('copy', files.pathOf(keys), join(inside, 'pubring.gpg'))
  if (existsSync(join(own, 'gpg.conf'))) mounts.put('copy', join(own, 'gpg.conf'), join(inside, 'gpg.conf'))
  return {}
}

/** What the user's credential helpers answer for these remotes, in the format of git's `store` helper. */
export async function credentialsFor(project: string, remotes: string[]): Promise<string> {
  const lines = remotes
    .filter((remote) => remote.startsWith('http'))
    .map((remote) =>
      remember(remote, async () => {
        const variables = { GIT_ASKPASS: '', SSH_ASKPASS: '', GCM_INTERACTIVE: 'never' }
        const said = await git(project, ['credential', 'fill'], {
          input: `url=${remote}\n\n`,
          variables,
          seconds: askSeconds,
        })
        const field = (name: string) =>
          isRefusal(said) ? '' : encodeURIComponent(new RegExp(`^${name}=(.*)$`, 'm').exec(said)?.[1] ?? '')
        const { protocol, host } = new URL(remote)
        return field('password') && `${protocol}//${field('username')}:${field('password')}@${host}\n`
      }),
    )
  return (await Promise.all(lines)).join('')
}
