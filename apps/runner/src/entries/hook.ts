// The command that an agent CLI runs for each hook: payload in, the runner's answer out.
import { text } from 'node:stream/consumers'
import { postHook } from '../services/providers/post-hook.ts'

/** Every CLI reads this exit code as "do not go on", and any other as a warning. */
const block = 2

try {
  process.stdout.write(await postHook(await text(process.stdin)))
} catch (error) {
  process.stderr.write(`Wireroom could not check this step: ${(error as Error).message}\n`)
  process.exitCode = process.argv[2] === 'guard' ? block : 1
}
