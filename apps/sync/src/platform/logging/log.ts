import { openLog } from '@wireroom/node/log'
import { probes } from './probes.ts'

export const log = openLog('sync')

export function logFault(error: unknown, during: string): void {
  probes.emit('fault')
  log.error({ err: error, during }, 'Unexpected failure')
}

/** A failure in a few words. A host with several addresses fails with a code and no message. */
export function causeOf(error: unknown): string {
  const { message, code } = error as NodeJS.ErrnoException
  return message || (code ?? 'no reason given')
}
