import { setTimeout as sleep } from 'node:timers/promises'
import { isRefusal, refuse } from '@wireroom/rules'
import { type RunResult, runCommand } from '../terminal/run.ts'
import type { Shell } from '../terminal/shell.ts'
import type { Terminals } from '../terminal/terminals.ts'
import type { Courier, Ending } from './courier.ts'

const retryMs = 500
/** What a shell reports for a command that Ctrl+C ended. */
const interruptedCode = 130

/** Types the command once the shell is free, and follows it to its exit code. */
export function toTerminal(terminals: Terminals): Courier {
  return async ({ schedule, target, signal, recheck, waits, delivered }) => {
    const by = { type: 'schedule', id: schedule.id, name: schedule.label } as const

    async function run(shell: Shell) {
      // Even a program that this Schedule started is no place for its next command.
      const started = shell.job ? refuse('busy', '') : runCommand(shell, schedule.config.payload, by, signal)
      if (isRefusal(started)) return started
      delivered()
      const result = await started
      return isRefusal(result)
        ? ({ outcome: 'failed', detail: result.message } as const)
        : endingOf(result, shell)
    }

    for (;;) {
      const outcome = await terminals.withShell(target.id, { by, signal, recheck }, run)
      if (!isRefusal(outcome) || outcome.code !== 'busy') return outcome
      waits('The Terminal is in use. The command runs once its prompt is free.')
      await sleep(retryMs, undefined, { signal })
      const refusal = await recheck()
      if (refusal) return refusal
    }
  }
}

function endingOf({ output, exitCode, note }: RunResult, { session }: Shell): Ending {
  if (exitCode === null) return { outcome: session.exit ? 'interrupted' : 'fired', detail: note, output }
  if (exitCode === 0) return { outcome: 'completed', exitCode, detail: note, output }
  return exitCode === interruptedCode
    ? { outcome: 'interrupted', exitCode, detail: 'The command was interrupted.', output }
    : { outcome: 'failed', exitCode, detail: `The command exited with code ${exitCode}.`, output }
}
