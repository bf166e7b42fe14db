import { type FSWatcher, watch } from 'node:fs'
import { basename, dirname } from 'node:path'
import { isProblem, measure, stampOf } from '../../platform/system/disk.ts'
import { realPathOf } from '../../platform/system/sources.ts'

/** Writers truncate or remove a file before they fill it, so a change is reported once it has been still. */
const stillMs = 25
/** A file that is never still is reported this often. */
const restlessMs = 250
/** A file that is gone, empty or a whole number of pages long may be in the middle of a slow write. */
const unfinishedMs = 1000
const pageBytes = 4096
const sweepMs = 1000

interface Watch {
  path: string
  stamp: string
  /** The real folder and name that the path led to, when last looked at. */
  folder: string
  name: string
  onChange(): void
  pending?: { since: number; timer: NodeJS.Timeout }
}

/**
 * Watches paths, not inodes, so it follows a save by rename and a checkout. Events from the file's folder make
 * it prompt. A sweep of stamps makes it sure, because events stop with a deleted folder, and never start for a
 * retargeted link or a network disk.
 */
export class Watcher {
  readonly #folders = new Map<string, { events?: FSWatcher; watches: Set<Watch> }>()
  readonly #sweeper = setInterval(() => this.#sweep(), sweepMs).unref()

  constructor(private readonly onFault: (error: unknown) => void) {}

  /** `onChange` may also be called when nothing changed. */
  watch(path: string, onChange: () => void, signal: AbortSignal): void {
    if (signal.aborted) return
    const watched: Watch = { path, stamp: '', folder: '', name: '', onChange }
    this.#attach(watched)
    signal.addEventListener('abort', () => this.#detach(watched))
  }

  close(): void {
    clearInterval(this.#sweeper)
    for (const { watches } of this.#folders.values()) for (const watched of watches) this.#detach(watched)
  }

  #attach(watched: Watch): void {
    const real = realPathOf(watched.path)
    Object.assign(watched, { stamp: stampOf(real), folder: dirname(real), name: basename(real) })
    const folder = this.#folders.get(watched.folder) ?? { watches: new Set<Watch>() }
    this.#folders.set(watched.folder, folder)
    folder.watches.add(watched)
    try {
      folder.events ??= watch(watched.folder, { persistent: false }, (_, name) => {
        for (const each of folder.watches) if (each.name === name) this.#stir(each)
      }).on('error', () => this.#deafen(watched.folder))
    } catch {
      // The folder is missing, or the system has no watches left. The sweep covers both.
    }
  }

  #detach(watched: Watch): void {
    clearTimeout(watched.pending?.timer)
    const folder = this.#folders.get(watched.folder)
    if (!folder?.watches.delete(watched) || folder.watches.size > 0) return
    folder.events?.close()
    this.#folders.delete(watched.folder)
  }

  #deafen(path: string): void {
    const folder = this.#folders.get(path)
    folder?.events?.close()
    if (folder) folder.events = undefined
  }

  #sweep(): void {
    for (const [folder, { watches }] of this.#folders) {
      for (const watched of watches) {
        if (watched.pending || stampOf(watched.path) === watched.stamp) continue
        // No event came, so the folder may be a new one of the same name.
        this.#deafen(folder)
        this.#stir(watched)
      }
    }
  }

  #stir(watched: Watch): void {
    const since = watched.pending?.since ?? performance.now()
    if (performance.now() - since < restlessMs) this.#reportSoon(watched, since)
  }

  #reportSoon(watched: Watch, since: number): void {
    clearTimeout(watched.pending?.timer)
    const timer = setTimeout(() => {
      const found = measure(watched.path)
      const mayBeUnfinished = isProblem(found) ? found.type === 'missing' : found.size % pageBytes === 0
      if (mayBeUnfinished && performance.now() - since < unfinishedMs) this.#reportSoon(watched, since)
      else this.#report(watched)
    }, stillMs)
    watched.pending = { since, timer }
  }

  #report(watched: Watch): void {
    this.#detach(watched)
    watched.pending = undefined
    this.#attach(watched)
    try {
      watched.onChange()
    } catch (error) {
      this.onFault(error)
    }
  }
}
