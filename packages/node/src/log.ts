// Part of the launch contract, for Node alone: how sync and the runner log.
import { destination, type Logger, pino } from 'pino'

/** JSON lines on standard error. Never log a URL or a header: either can hold a token. */
export function openLog(name: string): Logger {
  return pino(
    { name, level: process.env.WIREROOM_LOG_LEVEL || 'warn', hooks: { streamWrite: withoutSecrets } },
    destination({ dest: 2, sync: true }),
  )
}

/** A library's error can quote whatever it was given, so every line is searched for tokens and passwords. */
export function withoutSecrets(line: string): string {
  return line
    .replace(/\b(wr_[a-z]+_|wra_|Bearer )[\w-]{16,}/g, '$1[hidden]')
    .replace(/(:\/\/[^\s"/:]*:)[^\s"/\\]+@/g, '$1[hidden]@')
}
