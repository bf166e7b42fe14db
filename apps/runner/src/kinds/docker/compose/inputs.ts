// Working a project out makes Compose read other files, and put what they hold in its answer or its errors. So these
// are found first, before Compose sees the project.
import { constants, open } from 'node:fs/promises'
import { homedir } from 'node:os'
import { dirname, isAbsolute, join, relative, resolve } from 'node:path'
import { isInside } from '@wireroom/node/paths'
import { isRefusal, type Refusal, refuse } from '@wireroom/rules'
import { type Bounds, follow, statOf } from '../bounds.ts'
import type { ComposeProgram } from './program.ts'
import { parseStrictly, textsIn } from './yaml.ts'

const mostFiles = 200
export const mostBytes = 2 * 1024 * 1024
export const remoteAddress = /^([a-z][a-z\d+.-]*:\/\/|[\w.-]+@[\w.-]+:|github\.com\/)/i

/** Windows editors start a file with one. */
export const withoutBom = (text: string): string => text.replace(/^\uFEFF/, '')

/** What the text under these keys names, if it is something that Compose reads. */
function roleOf(keys: string[]): 'extended' | 'included' | 'folder' | 'values' | undefined {
  const path = keys.map((key) => key.replaceAll('.', '_')).join('.')
  if (/^include(\.path)?$/.test(path)) return 'included'
  if (path === 'include.project_directory') return 'folder'
  // In the oldest format, services are at the top.
  if (/^(services\.)?[^.]*\.extends\.file$/.test(path)) return 'extended'
  return /^(services\.)?[^.]*\.(env_file|label_file)(\.path)?$/.test(path) ? 'values' : undefined
}

/** The files that a Compose project is made from. */
export class Inputs {
  /** How it reads beyond the checkout. */
  readonly reasons = new Set<string>()
  /** The text of each Compose file, by its path. */
  readonly files = new Map<string, string>()
  dotEnv = ''
  /** Set when what it reads cannot be known beforehand, so that no approval can stand for a later run. */
  isOpenEnded = false
  readonly #stamps = new Map<string, string>()
  readonly #scanned = new Set<string>()

  private constructor(
    private readonly bounds: Bounds,
    private readonly program: ComposeProgram,
  ) {}

  static async of(
    { files, dotEnvs }: { files: string[]; dotEnvs: string[] },
    folder: string,
    bounds: Bounds,
    program: ComposeProgram,
  ): Promise<Inputs | Refusal> {
    const inputs = new Inputs(bounds, program)
    for (const path of dotEnvs) {
      const text = await inputs.#read(path)
      if (isRefusal(text)) return text
      inputs.dotEnv += `${withoutBom(text)}\n`
    }
    for (const file of files) {
      const refusal = await inputs.#scan(file, [folder], false)
      if (refusal) return refusal
    }
    return inputs
  }

  /** Whether any of them, or a folder or link that leads to one, has been touched since. Putting it back counts. */
  get hasChanged(): boolean {
    return [...this.#stamps].some(([path, stamp]) => stampOf(path) !== stamp)
  }

  /** `bases` are the folders that its paths may be relative to, the usual one first. Versions differ in that. */
  async #scan(file: string, bases: string[], isIncluded: boolean): Promise<Refusal | undefined> {
    const key = JSON.stringify([file, bases.toSorted(), isIncluded])
    if (this.#scanned.has(key)) return undefined
    if (this.#scanned.add(key).size > mostFiles)
      return refuse('too_large', 'The project has too many Compose files.')
    const text = await this.#read(file)
    if (isRefusal(text)) return text
    this.files.set(file, text)
    const references = await this.#referencesIn(text, relative(this.bounds.root, file), isIncluded)
    if (isRefusal(references)) return references

    const pathsOf = (wanted: string, from = bases) =>
      references
        .filter(({ role }) => role === wanted)
        .flatMap(({ path }) =>
          from
            .map((base) => (isAbsolute(path) ? path : `${base}/${path}`))
            .filter((each, at) => at === 0 || this.#exists(each)),
        )
    const included = pathsOf('included')
    const projects = [...pathsOf('folder'), ...included.map((path) => dirname(path))].map((path) =>
      resolve(path),
    )
    for (const path of pathsOf('values')) this.#note(path)
    for (const path of projects.map((folder) => join(folder, '.env')))
      if (this.#exists(path)) this.#note(path)
    for (const path of [...included, ...pathsOf('extended')]) {
      const isPart = included.includes(path)
      const from = new Set([dirname(resolve(path)), ...(isPart ? projects : []), ...bases])
      // `..` after a link makes these two different files.
      for (const each of follow(path).real === follow(resolve(path)).real
        ? [resolve(path)]
        : [path, resolve(path)]) {
        const refusal = await this.#scan(each, [...from], isIncluded || isPart)
        if (refusal) return refusal
      }
    }
    return undefined
  }

  async #referencesIn(text: string, name: string, isIncluded: boolean) {
    const documents = parseStrictly(text, name)
    if (isRefusal(documents)) return documents
    const texts = documents.map(textsIn)
    if (texts.includes(undefined)) return refuse('too_large', `${name} repeats itself too often.`)
    const written = texts
      .flatMap((each) => each ?? [])
      .flatMap(({ keys, text }) => {
        const role = roleOf(keys)
        return role ? { role, text } : []
      })
    const templates = written.map(({ text }) => text).filter((text) => text.includes('$'))
    const filled = isIncluded ? [] : await this.program.interpolate(templates, this.dotEnv)
    if (isRefusal(filled)) return filled

    return written.flatMap(({ role, text }) => {
      const path = templates.includes(text) ? filled[templates.indexOf(text)] : text
      // An included project has variables of its own, and a project's name comes from the file.
      if (
        path === undefined ||
        /\$|^~[^/]/.test(path) ||
        text.includes('COMPOSE_PROJECT_NAME') ||
        remoteAddress.test(path)
      ) {
        this.isOpenEnded ||= !remoteAddress.test(text) || text.includes('$')
        this.reasons.add(`It reads ${text}, which cannot be checked beforehand`)
        return []
      }
      // Not every version takes `~` for the home folder everywhere.
      return [...new Set([path.replace(/^~(?=\/|$)/, homedir), path])].map((each) => ({ role, path: each }))
    })
  }

  #exists(path: string): boolean {
    return this.#stamp(path).some((real) => statOf(real))
  }

  #note(path: string): void {
    this.#stamp(path)
    const outside = this.bounds.describeOutside(path)
    if (outside) this.reasons.add(`It reads ${outside}`)
  }

  /** Answers with where the path may lead. */
  #stamp(path: string): string[] {
    return [path, resolve(path)].map(follow).map(({ real, passed }) => {
      for (const each of passed)
        if (isInside(each, this.bounds.root) && !this.#stamps.has(each)) this.#stamps.set(each, stampOf(each))
      return real
    })
  }

  /** Empty for what is no file, which Compose will name itself. */
  async #read(path: string): Promise<string | Refusal> {
    this.#note(path)
    const file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK).catch(() => undefined)
    try {
      const found = await file?.stat()
      if (!file || !found || found.isDirectory()) return ''
      if (found.isFile() && found.size <= mostBytes) return await file.readFile('utf8')
      return refuse('invalid', `${path} is not a file of at most 2 MB.`)
    } finally {
      await file?.close()
    }
  }
}

function stampOf(path: string): string {
  const found = statOf(path)
  return `${found?.ino} ${found?.ctimeNs}`
}
