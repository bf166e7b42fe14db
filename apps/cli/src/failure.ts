/** Ends the command with one sentence that says what to do, and no stack trace. */
export class Failure extends Error {}

/** For the person at the terminal. Standard output is kept for results. */
export function tell(line: string): void {
  process.stderr.write(`${line}\n`)
}
