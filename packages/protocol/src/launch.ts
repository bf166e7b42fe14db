// Between the `wireroom` command and the programs that it starts with `fork`.
import { z } from 'zod'

/** The runner's one argument, as JSON. Its token is in `WIREROOM_RUNNER_TOKEN`. */
export const runnerLaunch = z.object({
  /** The project folder. */
  project: z.string(),
  /** This runner's own data folder. */
  data: z.string(),
  /** The sync server's HTTP address. */
  sync: z.url(),
})
export type RunnerLaunch = z.infer<typeof runnerLaunch>

/** A program's first message to its parent. `failed` is one sentence that says what to do. */
export type LaunchReport<Ready = object> = { ready: Ready } | { failed: string }
