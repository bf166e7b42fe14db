import type { ConsoleEntry } from '@wireroom/protocol'
import { clip } from '@wireroom/rules'
import { LiveMap } from '../../core/workspace/live-map.ts'
import type { Tab } from './chromium.ts'

const entriesKept = 200
const longestEntry = 2000
const everyMs = 250

/** The latest of what a page has logged, thrown, asked or failed to load. */
export class PageConsole {
  readonly liveMap = new LiveMap<ConsoleEntry[]>()
  entries: ConsoleEntry[] = []
  #count = 0
  #timer: NodeJS.Timeout | undefined

  listenTo({ page, proxy }: Tab): void {
    page.on('console', (message) => {
      // It would not say which request, or why.
      if (!message.text().startsWith('Failed to load resource: net::ERR_SOCKS'))
        this.add(message.type(), message.text())
      for (const handle of message.args()) handle.dispose().catch(() => {})
    })
    page.context().on('requestfailed', (request) => {
      const failure = request.failure()?.errorText.includes('ERR_SOCKS') && proxy.failureOf(request.url())
      if (failure) this.add('error', `${request.url()}: ${failure.message}`)
    })
    page.on('pageerror', (error) => this.add('error', error.stack || error.message))
  }

  add(level: string, text: string): void {
    const entry = { order: this.#count++, level, text: clip(text, longestEntry) }
    this.entries = [...this.entries.slice(1 - entriesKept), entry]
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined
      this.liveMap.set('entries', this.entries)
    }, everyMs)
  }
}
