// Codex takes all of its settings as flags: the hooks, and the trust without which it would ask about them.
import { spawn } from 'node:child_process'
import { createInterface } from 'node:readline'
import { z } from 'zod'
import { hookCommand } from './launching.ts'
import { type LaunchPlan, serverName } from './provider.ts'

const hookListingMs = 20_000

/** A JSON string is also a TOML string. */
export const toml = JSON.stringify
export const set = (key: string, value: string): string[] => ['-c', `${key}=${value}`]

export function hookFlags(): string[] {
  const on = (event: string, more = '', command = hookCommand(), matcher = '') =>
    set(`hooks.${event}`, `[{${matcher}hooks=[{type="command",command=${toml(command)}${more}}]}]`)
  const uncut = ',additionalContextLimit=0'
  return [
    // The role travels with this hook: `developer_instructions` would replace the user's own, and a resumed
    // conversation would ignore a change of it.
    ...on('SessionStart', uncut),
    ...on('UserPromptSubmit', uncut),
    ...on('PreToolUse', '', hookCommand('guard'), 'matcher="apply_patch",'),
    ...['PermissionRequest', 'Stop', 'Interrupt'].flatMap((event) => on(event)),
  ]
}

const hookListing = z.object({
  result: z.object({
    data: z.array(
      z.object({
        hooks: z.array(z.object({ key: z.string(), source: z.string(), currentHash: z.string() })),
      }),
    ),
  }),
})

/**
 * Vouches, for one run, for the hooks in `flags` and no others. Only Codex can compute their hashes. If it does
 * not answer, it asks the person to review them instead.
 */
export async function trustFlags(
  { program, cwd, env, confine }: LaunchPlan,
  flags: string[],
): Promise<string[]> {
  const command = confine({ program, args: [...flags, 'app-server'], cwd, env })
  // A sandbox ignores gentler signals.
  const killSignal = command.program === program ? 'SIGTERM' : 'SIGKILL'
  const server = spawn(command.program, command.args, {
    cwd,
    env: command.env,
    killSignal,
    stdio: ['pipe', 'pipe', 'ignore'],
    timeout: hookListingMs,
  })
  for (const emitter of [server, server.stdin]) emitter.on('error', () => {})
  for (const message of [
    { id: 1, method: 'initialize', params: { clientInfo: { name: serverName, version: '1' } } },
    { method: 'initialized' },
    { id: 2, method: 'hooks/list', params: { cwds: [cwd] } },
  ]) {
    server.stdin.write(`${JSON.stringify(message)}\n`)
  }

  try {
    for await (const line of createInterface(server.stdout)) {
      if (!line.startsWith('{"id":2,')) continue
      const hooks = hookListing.safeParse(JSON.parse(line)).data?.result.data[0]?.hooks ?? []
      const states = hooks
        .filter(({ source }) => source === 'sessionFlags')
        .map(({ key, currentHash }) => `${toml(key)}={trusted_hash=${toml(currentHash)}}`)
      return set('hooks.state', `{${states.join(',')}}`)
    }
    return []
  } finally {
    server.stdin.end()
    server.kill(killSignal)
  }
}
