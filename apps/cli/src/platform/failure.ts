/** Ends the command with one sentence that says what to do, and no stack trace. */
export class Failure extends Error {
  exitCode = 1
}

/** `EX_CONFIG` of sysexits.h. */
export const hopelessExit = 78

/** Starting the command again cannot help, and its exit code tells a service manager so. */
export class Hopeless extends Failure {
  override exitCode = hopelessExit
}

/** For the person at the terminal. Standard output is kept for results. */
export function tell(line: string): void {
  process.stderr.write(`${line}\n`)
}
