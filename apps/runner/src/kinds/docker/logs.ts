import type { IncomingMessage } from 'node:http'
import { setTimeout as sleep } from 'node:timers/promises'
import { promisify, stripVTControlCharacters } from 'node:util'
import type { LogPiece, Printed, Sink } from '@wireroom/protocol'
import type { Engine } from './engine.ts'
import { charactersKept, Tail, textOf } from './output.ts'

const linesShown = 500
const linesShownInFlood = 100
/** More than this many characters within a second is a flood. */
const floodCharacters = 100_000
const pauseMs = 1000

/** dockerode's `logs` would gather the whole answer in memory unless it follows. */
async function* logsOf({ docker, abortSignal }: Engine, container: string, tail: number, follow: boolean) {
  const { Id, Config } = await docker.getContainer(container).inspect({ abortSignal })
  const request = async (triesLeft: number): Promise<unknown> => {
    try {
      return await promisify(docker.modem.dial.bind(docker.modem))({
        method: 'GET',
        path: `/containers/${Id}/logs?`,
        options: { stdout: true, stderr: true, tail, follow },
        statusCodes: { 200: true },
        isStream: true,
        abortSignal,
      })
    } catch (error) {
      // Podman fails if the log's last line is still being written.
      if (triesLeft === 0 || !String(error).includes('container log line')) throw error
      await sleep(50)
      return request(triesLeft - 1)
    }
  }
  const stream = (await request(40)) as IncomingMessage
  // So that a follower learns that the log is open, even if it is empty.
  yield ''
  yield* textOf(stream, !Config.Tty)
}

export async function readLogs(engine: Engine, container: string, lines: number): Promise<Printed> {
  const tail = new Tail()
  for await (const text of logsOf(engine, container, lines, false)) {
    tail.add(text)
    // Podman reads on to the log's end, which a flood keeps moving.
    if (tail.length > 5 * charactersKept) break
  }
  return tail.printed()
}

/**
 * Sends the latest lines and then each new one, through restarts, until it is cancelled. It never falls behind:
 * in a flood, or for a reader with no room, it hangs up and asks for the latest lines again a moment later.
 */
export async function streamLogs(engine: Engine, container: string, sink: Sink<LogPiece>): Promise<never> {
  const { docker, abortSignal } = engine
  const startedAt = async () =>
    (await docker.getContainer(container).inspect({ abortSignal })).State.StartedAt
  const pause = () => sleep(pauseMs, undefined, { signal: abortSignal })

  /** True if it hung up. */
  async function follow(flooding: boolean): Promise<boolean> {
    let [since, characters] = [performance.now(), 0]
    let fresh = true
    for await (const text of logsOf(engine, container, flooding ? linesShownInFlood : linesShown, true)) {
      if (performance.now() - since > pauseMs) [since, characters, flooding] = [performance.now(), 0, false]
      // In a flood, the old lines stay until there are new ones.
      if (flooding && !text) continue
      sink.send({ text: stripVTControlCharacters(text), fresh, flooding })
      fresh = false
      characters += text.length
      if (characters > floodCharacters || !sink.hasRoom) return true
    }
    if (flooding) sink.send({ text: '', fresh, flooding: false })
    return false
  }

  for (let flooding = false; ; ) {
    const run = await startedAt()
    flooding = await follow(flooding)
    await pause()
    while (!flooding && (await startedAt()) === run) await pause()
    await sink.room()
  }
}
