// What can go wrong. Each is real: the product has no hook for any of them.
import { execFileSync } from 'node:child_process'
import { statSync } from 'node:fs'
import { join } from 'node:path'
import { bool, int32, oneOf, type PRNG } from 'lib0/prng'
import type { Stage } from './stage.ts'

/** Strikes, and gives what ends it, if Wireroom cannot be expected to do that itself. */
type Fault = (stage: Stage, dice: PRNG) => Promise<(() => unknown) | undefined>

/** The kernel fails the process's every write past this offset of any file, until the answer is called. */
export function failWrites(pid: number, pastBytes = 0): () => void {
  const limit = (soft: number | string) =>
    execFileSync('prlimit', ['--pid', String(pid), `--fsize=${soft}:`], { stdio: 'ignore' })
  limit(pastBytes)
  return () => {
    if (statSync(`/proc/${pid}`, { throwIfNoEntry: false })) limit('unlimited')
  }
}

/** At once, or a few commits from now, which may be in the middle of anything. */
const soon = (dice: PRNG, database: string) =>
  bool(dice) ? 0 : statSync(`${database}-wal`).size + int32(dice, 0, 100_000)

export const faults = {
  'sync is killed': async ({ sync }) => void process.kill(sync.pidOf('sync'), 'SIGKILL'),
  'the runner is killed': async ({ runner }) => void process.kill(runner.pidOf('runner'), 'SIGKILL'),
  'the link fails': async ({ cable }, dice) => {
    const state = oneOf(dice, ['cut', 'losing requests', 'losing answers'] as const)
    if (state === 'cut') cable.reset(state)
    else cable.state = state
    return () => cable.reset('whole')
  },
  "sync's disk fails": async ({ sync }, dice) =>
    failWrites(sync.pidOf('sync'), soon(dice, join(sync.data, 'sync/sync.db'))),
  "the runner's disk fails": async ({ runner, runnerData }, dice) =>
    failWrites(runner.pidOf('runner'), soon(dice, join(runnerData, oneOf(dice, ['runner.db', 'outbox.db'])))),
  'sync dies with edits that it could not store': async ({ sync }) => {
    const pid = sync.pidOf('sync')
    failWrites(pid)
    return () => process.kill(pid, 'SIGKILL')
  },
  'the runner dies with edits that never left it': async (stage) => {
    stage.cable.state = 'losing requests'
    return async () => {
      await stage.runner.crash('runner')
      stage.cable.reset('whole')
      stage.runner = await stage.startRunner()
    }
  },
} satisfies Record<string, Fault>
