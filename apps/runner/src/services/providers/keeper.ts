import { type FSWatcher, mkdirSync, watch } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { Turns } from '@wireroom/protocol'
import type { Refusal } from '@wireroom/rules'
import { attempt } from '../../platform/system/attempt.ts'
import type { Environment } from '../../platform/system/environment.ts'
import { LoginCopy } from './logins.ts'
import { replaceFile } from './private-folder.ts'
import type { Home, LaunchPlan, Place } from './provider.ts'
import { filterKeys, readJson, type Table } from './settings-files.ts'

const dialogsMs = 250
/** A change is seen at once. This is for a folder that could not be watched. */
const loginsMs = 2000
const refreshes = new Turns()

/** Keeps what a confined CLI saves that must outlive it: refreshed logins, and a person's first answers. */
export class Keeper {
  readonly #logins: LoginCopy[]
  readonly #answersFile: string
  #lastAnswers: Table = {}
  /** Until the first prompt, whatever changes was a person's doing. After it, it may be the agent's. */
  #prompted = false

  constructor(
    private readonly home: Home,
    private readonly place: Place,
    private readonly onError: (error: unknown) => void,
  ) {
    this.#answersFile = join(place.shared, 'answers.json')
    this.#logins = home
      .logins(place)
      .map((login) => new LoginCopy(login, join(place.shared, basename(login.copy))))
  }

  furnish(read: string[]): Environment | Refusal {
    mkdirSync(this.place.shared, { recursive: true, mode: 0o700 })
    const env = this.home.furnish(this.place, read, readJson(this.#answersFile))
    for (const login of this.#logins) login.sync()
    this.#lastAnswers = this.home.answers(this.place)
    return env
  }

  /** A refresh token works once, so agents that start together take turns, and the first refreshes for all. */
  refresh(plan: LaunchPlan): Promise<void> {
    return refreshes.take(this.place.shared, async () => {
      this.#look()
      await this.home.refresh?.(plan)
      this.#look()
    })
  }

  /** Follows the running CLI. Call `prompted` at its first prompt, and `stop` when it has ended. */
  follow(): { prompted(): void; stop(): void } {
    const look = () => this.#look()
    const watchers = this.#logins.flatMap(({ files }) => files.flatMap((file) => watchFile(file, look) ?? []))
    let timer = setInterval(look, dialogsMs).unref()
    look()
    return {
      prompted: () => {
        look()
        this.#prompted = true
        clearInterval(timer)
        timer = setInterval(look, loginsMs).unref()
      },
      stop() {
        clearInterval(timer)
        for (const watcher of watchers) watcher.close()
        look()
      },
    }
  }

  #look(): void {
    try {
      for (const login of this.#logins) login.sync({ shareSignIn: !this.#prompted })
      if (this.#prompted) return
      const now = this.home.answers(this.place)
      const given = filterKeys(
        now,
        (key, value) => value !== undefined && !isDeepStrictEqual(value, this.#lastAnswers[key]),
      )
      if (Object.keys(given).length === 0) return
      replaceFile(this.#answersFile, { ...readJson(this.#answersFile), ...given })
      Object.assign(this.#lastAnswers, given)
    } catch (error) {
      this.onError(error)
    }
  }
}

/** Through its folder, since the file is replaced when it is saved. */
function watchFile(path: string, changed: () => void): FSWatcher | undefined {
  const watcher = attempt(() =>
    watch(dirname(path), { persistent: false }, (_, name) => name === basename(path) && changed()),
  )
  return watcher?.on('error', () => watcher.close())
}
