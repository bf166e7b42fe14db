// Keeps a sandbox's copy of a CLI's login in step with the user's. The CLIs save by renaming, which a file that is
// mounted into the sandbox does not survive, and a login file can also hold things that would run outside.
import { createHash } from 'node:crypto'
import { existsSync, mkdirSync } from 'node:fs'
import { basename, dirname } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { realPathOf } from '../../platform/system/sources.ts'
import { PrivateFolder, replaceFile } from './private-folder.ts'
import { isTable, parseJson, readJson, readText, type Table } from './settings-files.ts'

export interface Login {
  /** The user's JSON file. */
  users: string
  /** Where the confined CLI has it: directly in a folder that its footprint names. */
  copy: string
}

/** What a refresh changes, by the names of all four CLIs. Nothing else leaves a sandbox. */
const token = /^((access|refresh)(_?token)?|id_token)$/i
const time = /^(expires(_?at)?|refreshTokenExpiresAt|expiry_date|last_refresh)$/i
/** A login in which one of these differs is another login, and no refresh. */
const identity = /^(type|account_?id|enterpriseUrl|server_?url)$/i

export class LoginCopy {
  readonly #folder: PrivateFolder
  /** The copy as the last `sync` left it. */
  #seen: Table | undefined

  /** `fallback` is the Workspace's file, for a user who has signed in nowhere but inside a sandbox. */
  constructor(
    private readonly login: Login,
    private readonly fallback: string,
  ) {
    this.#folder = new PrivateFolder(dirname(login.copy))
  }

  /** The files whose changes call for a `sync`. */
  get files(): string[] {
    return [realPathOf(this.login.users), this.fallback, this.login.copy]
  }

  /**
   * Entry by entry: what has changed outside goes in, and otherwise a refresh goes out. A new sign-in never reaches
   * the user's file. With `shareSignIn` it becomes the Workspace's, if the user has none.
   */
  sync({ shareSignIn = false } = {}): void {
    const { users, copy } = this.login
    const source = existsSync(users) ? realPathOf(users) : this.fallback
    const theirs = existsSync(source) ? parseJson(readText(source)) : {}
    const text = this.#folder.read(basename(copy))
    const isStart = this.#seen === undefined
    // A file that does not parse is being written, and one that has gone was signed out of.
    const mine = parseJson(text) ?? (isStart ? {} : undefined)
    if (!theirs) return
    // Kept on disk, so that a refresh just before the runner was killed is still told from a stale copy.
    const record = `${dirname(copy)}-${basename(copy)}.synced`
    const synced = readJson(record)
    if (!mine && (text !== undefined || isDeepStrictEqual(synced, digests(theirs)))) return

    const [outside, inside] = [{ ...theirs }, { ...mine }]
    const theirDigests = digests(theirs)
    const agreed: Table = {}
    for (const key of new Set([...Object.keys(theirs), ...Object.keys(synced), ...Object.keys(inside)])) {
      const changedOutside = theirDigests[key] !== synced[key]
      const changedInside = digestOf(inside[key]) !== synced[key]
      // Claude Code blanks its tokens when it loses a race to refresh them, and the winner may be in here.
      const goesOut = changedInside && (!changedOutside || hasBlankToken(key, theirs[key]))
      if (goesOut && key in theirs) outside[key] = refreshed(key, theirs[key], inside[key])
      const isSignIn = shareSignIn && source !== users && !isDeepStrictEqual(inside[key], this.#seen?.[key])
      if (goesOut && isSignIn) outside[key] = inside[key]
      const awaitsWinner = !isStart && hasBlankToken(key, outside[key])
      if (!awaitsWinner && (changedOutside || !mine || (isStart && key in theirs))) inside[key] = outside[key]
      const digest = awaitsWinner ? synced[key] : digestOf(outside[key])
      if (digest) agreed[key] = digest
    }

    if (!isDeepStrictEqual(digests(outside), theirDigests)) save(source, outside)
    if (!isDeepStrictEqual(digests(inside), digests(mine ?? {}))) {
      if (Object.keys(digests(inside)).length > 0) this.#folder.write(basename(copy), inside)
      else this.#folder.remove(basename(copy))
    }
    if (!isDeepStrictEqual(agreed, synced)) save(record, agreed)
    this.#seen = inside
  }
}

/** The user's value with the copy's tokens and times, where they are well formed. It gains and loses no field. */
function refreshed(key: string, users: unknown, copy: unknown): unknown {
  if (isTable(users) && isTable(copy)) {
    const entries = Object.entries(users)
    const isOther = entries.some(([name, value]) => identity.test(name) && copy[name] !== value)
    if (isOther || hasBlankToken(key, copy)) return users
    return Object.fromEntries(entries.map(([name, value]) => [name, refreshed(name, value, copy[name])]))
  }
  if (typeof users !== typeof copy) return users
  if (typeof copy === 'number') return time.test(key) ? copy : users
  // OpenCode would expand braces, and a line break could add a header.
  const isPlain = typeof copy === 'string' && /^[\w.~+/=:;|,!*$@%-]{1,32768}$/.test(copy)
  return isPlain && (token.test(key) || time.test(key)) ? copy : users
}

const hasBlankToken = (key: string, value: unknown): boolean =>
  isTable(value)
    ? Object.entries(value).some(([name, each]) => token.test(name) && each === '')
    : token.test(key) && value === ''

/** Whatever the order of its keys. */
function digestOf(value: unknown): string | undefined {
  const sorted = (_: string, each: unknown) =>
    isTable(each) ? Object.fromEntries(Object.entries(each).sort(([a], [b]) => (a < b ? -1 : 1))) : each
  if (value === undefined) return undefined
  return createHash('sha256').update(JSON.stringify(value, sorted)).digest('hex')
}

const digests = (table: Table): Table =>
  Object.fromEntries(
    Object.entries(table).flatMap(([key, value]) => (value === undefined ? [] : [[key, digestOf(value)]])),
  )

function save(path: string, content: Table): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
  replaceFile(path, content)
}
