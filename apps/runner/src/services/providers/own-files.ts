// Finds the files that a user's skills, hooks and MCP servers are made of, wherever in the home folder they are.
import { type Dirent, existsSync, readdirSync, readlinkSync, type Stats, statSync } from 'node:fs'
import { basename, dirname, isAbsolute, join, resolve } from 'node:path'
import { isInside } from '@wireroom/node/paths'
import { attempt } from '../../platform/system/attempt.ts'
import { type Environment, findProgram } from '../../platform/system/environment.ts'
import { realPathOf } from '../../platform/system/sources.ts'
import { homeOf } from '../sandbox/machine.ts'
import { inFolder } from './launching.ts'
import { expand } from './references.ts'
import { readText, stringsIn } from './settings-files.ts'

const script = /\.(sh|bash|zsh|fish|py|rb|pl|php|lua|jar|[cm]?[jt]s)$/
const instructions = /\.(md|mdc|txt|rules)$/
const manifests = [
  'package.json',
  'pyproject.toml',
  'pyvenv.cfg',
  'deno.json',
  'Gemfile',
  'go.mod',
  '.claude-plugin',
]
/** Every sandbox has these already. */
const system = /^\/(usr|bin|sbin|lib\w*|etc|nix|dev|proc|sys|System)(\/|$)/
/** These hold many programs' files, so none of them is one program's package. */
const sharedFolders = [
  '.config',
  '.local',
  '.local/share',
  '.cache',
  '.claude',
  '.codex',
  '.gemini',
  'Library',
]
const largestScriptBytes = 65_536
const deepestLink = 4
const longestLinkChain = 40

/**
 * A growing list of paths to show read-only. Naming a path is not enough to get on it: an MCP server's
 * arguments can name all of a user's documents, and a downloaded plug-in can hold a link to their keys.
 */
export class OwnFiles {
  readonly #paths = new Set<string>()
  readonly #programs = new Set<string>()
  readonly #home: string
  /** No folder that is or holds one of these is shown. */
  readonly #closed: string[]

  /** Agents can write in the `untrusted` folders, so no link there is followed and no file there is read. */
  constructor(
    private readonly env: Environment,
    private readonly untrusted: readonly string[],
  ) {
    this.#home = realPathOf(homeOf(env))
    const shared = stringsIn(inFolder(this.#home, ...sharedFolders), env.CLAUDE_CONFIG_DIR, env.CODEX_HOME)
    this.#closed = [this.#home, ...untrusted, ...shared.map((folder) => realPathOf(folder))]
  }

  get paths(): string[] {
    return [...this.#paths]
  }

  /** Files and folders that the CLI loads, with what they link to and what their instructions import. */
  add(...paths: string[]): this {
    for (const path of paths) {
      const real = this.#show(path)
      if (!real || basename(real) === 'node_modules') continue
      if (statsOf(real)?.isDirectory()) this.#addLinksIn(real, 1)
      else if (real.endsWith('.md')) this.#addImportsOf(path)
    }
    return this
  }

  /** The programs, scripts and instructions that settings name, as paths or in command lines. */
  addNamed(base: string, ...settings: unknown[]): this {
    for (const text of stringsIn(...settings)) {
      const words = this.#wordsOf(text)
      const paths = words.filter((word) => word.includes('/') || script.test(word) || instructions.test(word))
      for (const path of paths) this.#addCode(this.pathOf(path, base))
      const program = words[0] && !words[0].includes('/') && findProgram(words[0], this.env, '/')
      if (program) this.#addCode(program)
    }
    return this
  }

  /** Like `addNamed`, for the commands that fetch the CLI's own key, with any file that they read it from. */
  addKeyCommands(base: string, ...commands: unknown[]): this {
    const paths = stringsIn(...commands).flatMap((text) =>
      this.#wordsOf(text).filter((word) => /^[~/]/.test(word)),
    )
    const files = paths.map((path) => this.pathOf(path, base)).filter((path) => statsOf(path)?.isFile())
    return this.addNamed(base, ...commands).add(...files)
  }

  /** The programs of MCP servers. One that is started in a package's folder gets that package. */
  addServers(base: string, servers: Record<string, unknown>[]): this {
    for (const { command, args, cwd } of servers) {
      const words = stringsIn(command, args)
      const folders = words.filter((_, at) =>
        /^(--(directory|project|prefix|from|cwd)|-C)$/.test(words[at - 1] ?? ''),
      )
      const packages = stringsIn(cwd, folders).map((folder) => this.pathOf(expand(folder, this.env), base))
      this.addNamed(packages[0] ?? base, words).addPackages(...packages)
    }
    return this
  }

  addPackages(...folders: string[]): this {
    for (const folder of folders.filter(isPackage)) this.#showPackage(folder)
    return this
  }

  /** A path as settings write it. */
  pathOf(written: string, base: string): string {
    return resolve(
      base,
      written.replace(/^file:\/\//, '').replace(/^~(?=\/|$)/, () => homeOf(this.env)),
    )
  }

  /** The words of a command line, and then all of it, which may be one path with spaces. */
  #wordsOf(text: string): string[] {
    const line = expand(text, { ...this.env, HOME: homeOf(this.env) })
    const words = line.match(/(?:"[^"]*"|'[^']*'|[^\s"';|&<>()=])+/g) ?? []
    return [...new Set([...words.map((word) => word.replace(/["']/g, '')), line])]
  }

  #addCode(path: string): void {
    const stats = statsOf(path)
    if (!stats?.isFile()) return
    if (instructions.test(path)) return void this.add(path)
    const real = realPathOf(path)
    if (!(script.test(path) || stats.mode & 0o100) || this.#programs.has(path)) return
    this.#programs.add(path)
    this.#show(path)
    if (!this.#paths.has(real)) return
    // A virtual environment's `python` is a link out of it, and needs both ends.
    for (const file of new Set([path, real])) {
      const root = this.#packageOf(file)
      if (root) this.#showPackage(root)
    }
    const folder = dirname(real)
    // A script may load those beside it.
    if (folder !== this.#home && script.test(real)) {
      for (const { name } of entriesIn(folder)) if (script.test(name)) this.#show(join(folder, name))
    }
    // And run those that it names, such as its interpreter.
    const text = stats.size < largestScriptBytes ? (readText(real) ?? '') : ''
    const named = text.replace(/\$\{?HOME\}?/g, '~').match(/(?<![\w./-])(~|\.\.)?(\/[\w.@+-]+){2,}/g) ?? []
    for (const each of new Set(named)) if (!instructions.test(each)) this.#addCode(this.pathOf(each, folder))
  }

  #showPackage(folder: string): void {
    if (!this.#show(folder)) return
    for (const name of ['bin/python', '.venv/bin/python']) this.#addCode(join(folder, name))
    // An editable install keeps its source beside the environment.
    if (existsSync(join(folder, 'pyvenv.cfg')) && existsSync(join(folder, '../pyproject.toml')))
      this.#show(dirname(folder))
  }

  #packageOf(file: string): string | undefined {
    const modules = /^.*?\/node_modules(?=\/)/.exec(file)?.[0]
    if (modules) return modules
    for (let folder = dirname(file); !this.#isTooWide(folder); folder = dirname(folder)) {
      const isInstallation = join(folder, 'bin') === dirname(file) && existsSync(join(folder, 'lib'))
      if (isInstallation || isPackage(folder)) return folder
    }
    return undefined
  }

  #addLinksIn(folder: string, depth: number): void {
    for (const entry of entriesIn(folder)) {
      const path = join(folder, entry.name)
      if (entry.name === 'node_modules' || entry.name === '.git') continue
      if (entry.isDirectory() && depth < deepestLink) this.#addLinksIn(path, depth + 1)
      if (!entry.isSymbolicLink()) continue
      const real = realPathOf(path)
      const names = statsOf(real)?.isDirectory() ? entriesIn(real).map(({ name }) => name) : undefined
      if (names ? isPackage(real) || names.some(isLoadable) : isLoadable(real)) this.add(path)
      if (!names) this.#addCode(path)
    }
  }

  #addImportsOf(path: string): void {
    for (const [, written = ''] of (readText(path) ?? '').matchAll(/(?:^|\s)@(\S*\.(?:mdc?|txt))\b/g)) {
      for (const from of [path, realPathOf(path)]) this.add(this.pathOf(written, dirname(from)))
    }
  }

  /** Lists the path and each link on its way. Answers with its real path, unless it is left out or listed already. */
  #show(path: string): string | undefined {
    if (!isAbsolute(path) || this.#paths.has(path) || !existsSync(path)) return undefined
    const chain = this.#chainOf(path)
    const real = realPathOf(path)
    if (!chain || this.#isTooWide(real)) return undefined
    const isNew = !this.#paths.has(real)
    for (const each of [...chain, real]) if (!system.test(each)) this.#paths.add(each)
    return isNew && !system.test(real) ? real : undefined
  }

  /** The path as written, and again after each link in it. Nothing if one of them lies in an untrusted folder. */
  #chainOf(start: string): string[] | undefined {
    const chain = [start]
    for (let path = start; chain.length < longestLinkChain; chain.push(path)) {
      const names = path.split('/')
      const steps = names.map((_, at) => names.slice(0, at + 1).join('/')).slice(1)
      const link = steps.find((step) => targetOf(step) !== undefined)
      if (this.untrusted.some((folder) => isInside(link ?? path, folder))) return undefined
      if (!link) return chain
      path = resolve(dirname(link), targetOf(link) ?? '') + path.slice(link.length)
    }
    return undefined
  }

  #isTooWide(folder: string): boolean {
    const real = realPathOf(folder)
    return this.#closed.some((each) => isInside(each, real))
  }
}

const isPackage = (folder: string) => manifests.some((name) => existsSync(join(folder, name)))

const isLoadable = (path: string) =>
  script.test(path) ||
  instructions.test(path) ||
  /(?<!credentials)\.toml$|^gemini-extension\.json$/.test(basename(path))

const statsOf = (path: string): Stats | undefined => attempt(() => statSync(path))
const targetOf = (path: string): string | undefined => attempt(() => readlinkSync(path))
const entriesIn = (folder: string): Dirent[] =>
  attempt(() => readdirSync(folder, { withFileTypes: true })) ?? []
