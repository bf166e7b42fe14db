// Finds out what this machine can do, by confining a shell as an agent would be.
import { spawn } from 'node:child_process'
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readlinkSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import { createInterface } from 'node:readline'
import { isInside } from '@wireroom/node/paths'
import { childEnvironment, type Environment, findProgram } from '../../platform/system/environment.ts'
import { descendantsOf } from '../../platform/system/processes.ts'
import { realPathOf } from '../../platform/system/sources.ts'
import { Holder } from '../network/holder.ts'
import { inBubblewrap, type LinuxPrograms, Remounter } from './bubblewrap.ts'
import { homeOf, machineMounts, programFolders } from './machine.ts'
import { readText } from './registries.ts'
import type { Kernel } from './sandbox.ts'
import { inSeatbelt } from './seatbelt.ts'

export type Ability =
  /** `canRemount`: a running sandbox can be given a Guardrail. */
  | ({ system: 'linux'; canRemount: boolean } & LinuxPrograms)
  | { system: 'darwin' }
  /** `command` is the one that mends it, if there is one. */
  | { system: 'none'; cause: string; remedy: string; command?: string }

const trialMs = 30_000
const inContainer = {
  remedy:
    'This is a container, which is a boundary of its own: an owner can run unconfined here, or start Wireroom with --unconfined',
}

const tooOld = { remedy: 'It needs /bin/bash, bubblewrap 0.5 and GNU coreutils 8.31, or later ones' }

/** Prints a word for each thing that it can do. Then it waits for a line, and tries its own file again. */
const probe = `
echo $( (: >own) && echo write; (: >guarded) && echo overwrite; cat ../data/marker) 2>/dev/null
read -r line; (: >own) 2>/dev/null && echo open || echo guarded`

/** `project` is where a sandbox could have put a `bwrap` of its own. */
export async function selfTest(project?: string): Promise<Ability> {
  const env = await childEnvironment()
  if (process.platform === 'darwin') return trySeatbelt(env)
  if (process.platform !== 'linux') return none('It needs Linux or macOS', { remedy: 'Use a runner there' })

  const folders = programFolders(env).filter((folder) => !project || !isInside(realPathOf(folder), project))
  const [bubblewrap, nsenter] = ['bwrap', 'nsenter'].map((name) =>
    findProgram(name, { PATH: folders.join(delimiter) }, '/'),
  )
  if (!bubblewrap) return none('bubblewrap is not installed', install('bubblewrap', env))
  if (!nsenter) return none('nsenter is not installed', install('util-linux', env))

  let holder: Holder | undefined
  try {
    holder = await Holder.start(bubblewrap)
    const namespaces = { bubblewrap, nsenter, holder: holder.pid, hasOwnNetwork: true }
    const network = (pid: number | 'self') => readlinkSync(`/proc/${pid}/ns/net`)
    if (network(holder.pid) === network('self')) throw new Error('its network is not its own')
    ;(await holder.open('server', '127.0.0.1', 80)).close()
    const canRemount = await tryKernel(env, {
      confine: (mounts, command) => inBubblewrap({ ...namespaces, checkout: command.cwd }, mounts, command),
      remounter: (pid) => new Remounter({ ...namespaces, checkout: '/' }, pid),
    })
    return { system: 'linux', bubblewrap, nsenter, canRemount }
  } catch (error) {
    const { message } = error as Error
    const isRefused = /namespace|uid map|RTM_NEW|not permitted|permission denied/i.test(message)
    return none(
      `bubblewrap failed: ${message.replace(/^bwrap: /, '')}`,
      isRefused ? allowNamespaces(bubblewrap) : tooOld,
    )
  } finally {
    holder?.close()
  }
}

async function trySeatbelt(env: Environment): Promise<Ability> {
  const home = realPathOf(homeOf(env))
  return tryKernel(env, {
    confine: (mounts, command) =>
      inSeatbelt({ home, scratch: join(command.cwd, 'scratch'), closedPorts: [] }, mounts, command),
  }).then(
    (): Ability => ({ system: 'darwin' }),
    ({ message }) => none(`Seatbelt failed: ${message}`, { remedy: 'An owner can run unconfined here' }),
  )
}

/** Throws unless it confines. Answers whether a file could also be guarded while the shell ran. */
async function tryKernel(env: Environment, kernel: Kernel): Promise<boolean> {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'wireroom-trial-')))
  const [work, data] = [join(folder, 'work'), join(folder, 'data')]
  for (const each of [work, data]) mkdirSync(each)
  writeFileSync(join(work, 'guarded'), '')
  writeFileSync(join(data, 'marker'), 'spy')
  const mounts = machineMounts(env, [data])
  mounts.add('write', work)
  mounts.add('read', join(work, 'guarded'))

  const { program, args, ...options } = kernel.confine(mounts, {
    program: '/bin/sh',
    args: ['-c', probe],
    cwd: work,
    env: { PATH: '/usr/bin:/bin' },
  })
  const shell = spawn(program, args, { ...options, detached: true, timeout: trialMs, killSignal: 'SIGKILL' })
  let said = ''
  shell.stderr.on('data', (text) => {
    said += text
  })
  for (const emitter of [shell, shell.stdin]) emitter.on('error', () => {})
  const closed = new Promise((resolve) => shell.on('close', resolve))
  const lines = createInterface(shell.stdout)[Symbol.asyncIterator]()
  try {
    const { value: could } = await lines.next()
    if (could === undefined) await closed
    if (could !== 'write')
      throw new Error(could === undefined ? said.trim() : `the trial could do "${could}"`)
    const [first] = await descendantsOf(shell.pid ?? 0)
    if (first) kernel.remounter?.(first.pid).guard(join(work, 'own'), [])
    shell.stdin.end('\n')
    return (await lines.next()).value === 'guarded'
  } finally {
    shell.kill('SIGKILL')
    rmSync(folder, { recursive: true, force: true })
  }
}

type Advice = { remedy: string; command?: string }

const none = (cause: string, advice: Advice): Ability => ({
  system: 'none',
  cause: cause.replace(/\.$/, ''),
  ...advice,
})

const isContainer = () =>
  ['/.dockerenv', '/run/.containerenv'].some((path) => existsSync(path)) ||
  'KUBERNETES_SERVICE_HOST' in process.env

function install(name: string, env: Environment): Advice {
  const managers = {
    'apt-get': 'apt install',
    dnf: 'dnf install',
    pacman: 'pacman -S',
    zypper: 'zypper install',
    apk: 'apk add',
  }
  const [, manager = 'apt install'] =
    Object.entries(managers).find(([program]) => findProgram(program, env, '/')) ?? []
  const command = `sudo ${manager} ${name}`
  return {
    remedy: `${isContainer() ? `${inContainer.remedy}. Or install` : 'Install'} it on the runner's machine`,
    command,
  }
}

function allowNamespaces(bubblewrap: string): Advice {
  const setting = (name: string) => readText(`/proc/sys/${name.replace('.', '/')}`).trim()
  if (isContainer()) return inContainer
  if (setting('kernel.apparmor_restrict_unprivileged_userns') === '1') {
    const profile = `abi <abi/4.0>, profile bwrap ${realPathOf(bubblewrap)} flags=(unconfined) { userns, }`
    const command = `echo '${profile}' | sudo tee /etc/apparmor.d/bwrap && sudo apparmor_parser -r /etc/apparmor.d/bwrap`
    return { remedy: 'Give bubblewrap an AppArmor profile that allows user namespaces', command }
  }
  const name =
    setting('kernel.unprivileged_userns_clone') === '0'
      ? 'kernel.unprivileged_userns_clone=1'
      : 'user.max_user_namespaces=15000'
  return { remedy: 'Allow bubblewrap to make user namespaces', command: `sudo sysctl ${name}` }
}
