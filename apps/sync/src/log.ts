import { destination, pino } from 'pino'

/** JSON lines on standard error. Never log a URL or a header: either can hold a token. */
export const log = pino(
  { name: 'sync', level: process.env.WIREROOM_LOG_LEVEL ?? 'warn' },
  destination({ dest: 2, sync: true }),
)

export function logFault(error: unknown, during: string): void {
  log.error({ err: error, during }, 'Unexpected failure')
}

/** A failure in a few words. A host with several addresses fails with a code and no message. */
export function causeOf(error: unknown): string {
  const { message, code } = error as NodeJS.ErrnoException
  return message || (code ?? 'no reason given')
}
