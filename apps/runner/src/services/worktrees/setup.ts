import { isRefusal } from '@wireroom/rules'
import { commitOf, gitEnvironment, withGitIn } from '../../platform/git/git.ts'
import { runHook } from '../../platform/git/hooks.ts'
import type { Command } from '../../platform/pty/session.ts'
import { type Environment, userShell } from '../../platform/system/environment.ts'
import { runProgram } from '../../platform/system/program.ts'
import type { Sandbox } from '../sandbox/sandbox.ts'
import type { Checkout } from './checkouts.ts'

const setupSeconds = 15 * 60

/** Runs a command, and kills its whole process group once the parent has gone, however that ended. */
const whileParentLives = `(while kill -0 $PPID; do sleep 1; done; kill -KILL 0) >/dev/null 2>&1 &
"$@"; code=$?; kill $!; exit $code`

/** Runs a new worktree's `post-checkout` hook, and then its set-up command. Answers with what failed, if anything did. */
export async function runSetup(
  setup: string | undefined,
  { checkout, folder }: { checkout: Checkout; folder: string },
  sandbox: Sandbox | undefined,
  { signal, variables }: { signal: AbortSignal; variables: Environment },
): Promise<string | undefined> {
  // Both may copy from the main checkout, which the worktree's own programs do not see.
  const footprint = { read: [checkout.project] }
  const reading = sandbox && { wrap: (command: Command) => sandbox.wrap(command, footprint) }
  const head = await commitOf(checkout.root, 'HEAD')
  const announce = (id: string) =>
    runHook(checkout.root, 'post-checkout', ['0'.repeat(id.length), id, '1'], { signal, variables })
  const hookProblem = (isRefusal(head) ? head : await withGitIn(reading, () => announce(head)))?.message
  if (setup === undefined) return hookProblem

  const env = { ...(await gitEnvironment({ whole: true })), ...variables, WIREROOM_PROJECT: checkout.project }
  const plain = { program: userShell(env), args: ['-c', setup], cwd: folder, env }
  const command = reading?.wrap(plain) ?? {
    ...plain,
    program: '/bin/sh',
    args: ['-c', whileParentLives, 'sh', plain.program, ...plain.args],
  }
  const options = { ...command, mergeOutput: true, seconds: setupSeconds, signal }
  const { how, code, errors } = await runProgram(command.program, command.args, options)
  const ending =
    how === 'late' ? `was stopped after ${setupSeconds / 60} minutes` : `failed with code ${code}`
  return code === 0 ? hookProblem : `The set-up command ${ending}.\n${errors.slice(-1000)}`.trim()
}
