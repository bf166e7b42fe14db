import { spawn } from 'node:child_process'
import { createInterface } from 'node:readline'
import { type LaunchPlan, serverName } from './provider.ts'
import { parseJson } from './settings-files.ts'

const answerMs = 20_000

/** Starts Codex's app server for one request. Resolves with its result, or with nothing if there is none. */
export async function askCodex(
  { program, cwd, env, confine }: LaunchPlan,
  flags: string[],
  method: string,
  params: object,
): Promise<unknown> {
  const command = confine({ program, args: [...flags, 'app-server'], cwd, env })
  // A sandbox ignores gentler signals.
  const killSignal = command.program === program ? 'SIGTERM' : 'SIGKILL'
  const server = spawn(command.program, command.args, {
    cwd,
    env: command.env,
    killSignal,
    stdio: ['pipe', 'pipe', 'ignore'],
    timeout: answerMs,
  })
  for (const emitter of [server, server.stdin]) emitter.on('error', () => {})
  for (const message of [
    { id: 1, method: 'initialize', params: { clientInfo: { name: serverName, version: '1' } } },
    { method: 'initialized' },
    { id: 2, method, params },
  ]) {
    server.stdin.write(`${JSON.stringify(message)}\n`)
  }

  try {
    for await (const line of createInterface(server.stdout)) {
      const answer = parseJson(line)
      if (answer?.id === 2 && !answer.method) return answer.result
    }
    return undefined
  } finally {
    server.stdin.end()
    server.kill(killSignal)
  }
}
