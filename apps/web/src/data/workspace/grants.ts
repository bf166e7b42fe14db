import { type Amendment, amendmentsBetween, isRefusal, RequestIndex, withoutRequest } from '@wireroom/rules'
import { request, workspaceApi } from '../api/request.ts'
import type { Replica } from './replica.ts'

const retryMs = 1000

/**
 * Sends the grants for one person's edits, undos and redos. The document only requests access to the runner's
 * machine, so each edit that changes a request is followed by a call in that person's name.
 */
export class GrantSender {
  /** False for a person with no machine access, whose edits grant nothing. */
  enabled = false
  /** While a planned batch is applied: its amendments, which also cover a setting that is set to what it held. */
  #planned: Amendment[] | undefined
  #waiting: Amendment[] = []
  #sending = false

  constructor(
    private readonly workspace: string,
    private readonly replica: Replica,
  ) {
    const { graph, history } = replica
    new RequestIndex(graph, ({ before, after, origin }) => {
      if (origin !== history || !this.enabled) return
      const restored = history.isTravelling
      const amendments = this.#planned ?? amendmentsBetween(before, after).map(withoutRequest)
      for (const amendment of amendments) this.#waiting.push({ ...amendment, restored })
      if (!this.#sending) void this.#send()
    })
  }

  during(amendments: Amendment[], apply: () => void): void {
    this.#planned = amendments
    apply()
    this.#planned = undefined
  }

  async #send(): Promise<void> {
    this.#sending = true
    while (this.#waiting.length > 0) {
      const amendments = this.#waiting.splice(0)
      // This runs inside the edit's transaction, which the tracker has yet to hear of.
      await Promise.resolve()
      while (!(await this.#post(amendments))) await new Promise((resolve) => setTimeout(resolve, retryMs))
    }
    this.#sending = false
  }

  /** False if it is worth trying again. */
  async #post(amendments: Amendment[]): Promise<boolean> {
    if (!(await this.replica.saves.saved())) return false
    const outcome = await request('POST', `${workspaceApi(this.workspace)}/grants`, { amendments })
    return !isRefusal(outcome) || outcome.code !== 'unavailable'
  }
}
