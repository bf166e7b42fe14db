import type { DockerJob, ToolUse } from '@wireroom/protocol'
import { isRefusal } from '@wireroom/rules'
import { LiveMap } from '../../core/workspace/live-map.ts'
import { Tail } from './output.ts'

const jobsKept = 20
const charactersShown = 8000
const everyMs = 150

/** A Docker Node's latest operations, whoever made them, for everyone to watch. They live in memory only. */
export class Jobs {
  readonly liveMap = new LiveMap<DockerJob>()
  #count = 0

  async run<Outcome extends object>(
    toolUse: ToolUse,
    work: (tail: Tail) => Promise<Outcome>,
  ): Promise<Outcome> {
    const order = this.#count++
    let timer: NodeJS.Timeout | undefined
    let ending: DockerJob['ending']
    const show = () => {
      clearTimeout(timer)
      timer = undefined
      const job = { ...toolUse, order, ending, output: tail.printed(charactersShown).output }
      if (order >= this.#count - jobsKept) this.liveMap.set(`${order}`, job)
    }
    const tail = new Tail(() => {
      timer ??= setTimeout(show, everyMs)
    })
    this.liveMap.set(`${order - jobsKept}`, undefined)
    show()
    const outcome = await work(tail)
    ending = { problem: problemOf(outcome) }
    show()
    return outcome
  }
}

function problemOf(outcome: { exitCode?: number | null; note?: string }): string | undefined {
  if (isRefusal(outcome)) return outcome.message
  if (outcome.exitCode === null) return outcome.note ?? 'It was ended early.'
  return outcome.exitCode ? `It exited with code ${outcome.exitCode}.` : undefined
}
