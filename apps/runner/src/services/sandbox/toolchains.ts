// The user's compilers, runtimes and package managers, which a sandbox reads, and the caches that it has of its own.
import { existsSync, mkdirSync, readdirSync, statSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { isInside } from '@wireroom/node/paths'
import type { Environment } from '../../platform/system/environment.ts'
import { realPathOf } from '../../platform/system/sources.ts'
import { homeOf, inHome, programFolders } from './machine.ts'
import type { Mounts } from './mounts.ts'

/** Version managers, whose shims lead all over their folders, and the files that choose a version. None holds a login. */
const managers = [
  ...[
    '.nvm',
    '.volta',
    '.fnm',
    '.nodenv',
    '.n',
    '.asdf',
    '.pyenv',
    '.rbenv',
    '.rvm',
    '.goenv',
    '.jenv',
    '.rustup',
  ],
  ...['.sdkman/candidates', '.ghcup', '.opam', '.nix-profile', '.bun/install/global', '.tool-versions'],
  ...['mise', 'fnm', 'pipx', 'uv/python', 'uv/tools', 'pnpm/global', 'gem/ruby'].map(
    (name) => `.local/share/${name}`,
  ),
  '/home/linuxbrew/.linuxbrew',
]
const managerVariables =
  /^(NVM_DIR|FNM_DIR|(VOLTA|RUSTUP|JAVA|ANDROID|MAVEN)_HOME|(PYENV|RBENV|DOTNET)_ROOT|GOROOT|(ASDF|MISE)_DATA_DIR|CONDA_PREFIX|VIRTUAL_ENV)$/
const certificateVariables =
  /^(SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|(REQUESTS|CURL|AWS)_CA_BUNDLE|GIT_SSL_CAINFO|CARGO_HTTP_CAINFO|PIP_CERT|npm_config_cafile)$/

/** A program outside would run what a sandbox put in the user's own, so each Workspace has its own. */
const caches = [
  ...[
    '.cache',
    '.npm',
    '.yarn/berry',
    '.bun/install/cache',
    '.local/share/pnpm/store',
    '.cargo/registry',
    '.cargo/git',
  ],
  ...[
    'go/pkg',
    '.m2/repository',
    '.m2/wrapper',
    '.gradle/caches',
    '.gradle/wrapper',
    '.nuget/packages',
    '.pub-cache',
  ],
]

export function showToolchains(mounts: Mounts, env: Environment, project: string): void {
  const home = homeOf(env)
  const named = Object.entries(env).filter(
    ([name]) => managerVariables.test(name) || certificateVariables.test(name),
  )
  mounts.show(
    ...managers.map((path) => (path.startsWith('/') ? path : join(home, path))),
    ...named.map(([, path]) => path),
  )

  // A sandbox could have put a link to anything in a folder of the project.
  const folders = programFolders(env).filter(
    (folder) => !isInside(realPathOf(folder), project) && existsSync(folder),
  )
  const hidden = folders.filter((folder) => mounts.accessAt(realPathOf(folder)) === 'empty')
  for (const folder of hidden) mounts.show(...installationAround(folder))
  for (const folder of [...hidden, ...folders.filter((each) => each === '/usr/local/bin')]) {
    for (const link of linksIn(folder)) showProgram(mounts, link)
  }
}

/** Shows a program, and the package that it belongs to. */
function showProgram(mounts: Mounts, path: string): void {
  if (!mounts.isTrusted(path)) return
  const real = realPathOf(path)
  const modules = /^.*?\/node_modules(?=\/)/.exec(real)?.[0]
  const isInBin = /^s?bin$/.test(basename(dirname(real)))
  mounts.show(...(modules ? [modules] : isInBin ? installationAround(dirname(real)) : []), real, path)
}

/**
 * The files that a command line names by their whole path, such as a script in the home folder. A sandbox could have
 * turned one in an `untrusted` folder into a link to anything.
 */
export function filesNamedIn(words: string[], env: Environment, untrusted: readonly string[]): string[] {
  const parts = words.flatMap((word) => [
    word,
    ...(word.match(/(?<=")[^"]+(?=")|(?<=')[^']+(?=')|[^\s"'=;]+/g) ?? []),
  ])
  const isTrusted = (path: string) =>
    !untrusted.some((folder) => isInside(path, folder) || isInside(realPathOf(dirname(path)), folder))
  return parts
    .map((part) => inHome(env, part))
    .filter((path) => path.startsWith('/') && existsSync(path) && statSync(path).isFile() && isTrusted(path))
}

export function addCaches(mounts: Mounts, env: Environment, folder: string): void {
  for (const path of caches) {
    const own = join(folder, path.replaceAll('/', '-').replace(/^\./, ''))
    mkdirSync(own, { recursive: true })
    mounts.put('write', own, join(homeOf(env), path))
  }
}

/** A folder of programs, with their libraries. Not its parent, where a tool may keep a token. */
function installationAround(folder: string): string[] {
  if (!/^s?bin$/.test(basename(folder))) return [folder]
  const prefix = dirname(folder)
  const parts = ['lib', 'lib64', 'libexec', 'include', 'pyvenv.cfg']
  // In a real prefix, `share` belongs to its programs. In `~/.local`, it holds everything.
  const isPrefix =
    basename(prefix) !== '.local' &&
    ['include', 'pkg', 'conda-meta'].some((name) => existsSync(join(prefix, name)))
  const whole = ['conda-meta', 'pkg/tool', 'release'].some((name) => existsSync(join(prefix, name)))
  return [
    ...(whole ? [prefix] : []),
    folder,
    ...[...parts, ...(isPrefix ? ['share'] : [])].map((name) => join(prefix, name)),
  ]
}

function linksIn(folder: string): string[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
      entry.isSymbolicLink() ? join(folder, entry.name) : [],
    )
  } catch {
    return []
  }
}
