import type { Config } from '@wireroom/graph'
import { CronPattern } from 'croner'
import { z } from 'zod'
import { type Refusal, refuse } from '../refusal.ts'

const instant = z.iso.datetime({ offset: true, local: true })

/** Refuses a Schedule's time rule or zone, and names the cause. */
export function checkTimeRule({ cron, at, timeZone }: Config<'schedule'>): Refusal | undefined {
  try {
    new Intl.DateTimeFormat('en', { timeZone })
  } catch {
    return refuse('invalid', `"${timeZone}" is not a time zone. Use an IANA name, such as Europe/Berlin.`)
  }
  if (cron !== undefined && at !== undefined)
    return refuse('invalid', 'Give a Schedule cron or at, not both.')
  if (at !== undefined && !instant.safeParse(at).success) {
    return refuse('invalid', `"${at}" is not a date and time. Write it like 2030-01-31T09:00:00Z.`)
  }
  return cron === undefined ? undefined : checkCron(cron.trim())
}

function checkCron(cron: string): Refusal | undefined {
  if (!cron.startsWith('@') && cron.split(/\s+/).length !== 5) {
    const fields = 'minute, hour, day, month and weekday. A Schedule runs once a minute at most'
    return refuse('invalid', `The cron expression "${cron}" needs five fields: ${fields}.`)
  }
  try {
    new CronPattern(cron)
    return undefined
  } catch (error) {
    const cause = (error as Error).message.replace(/^CronPattern: /, '')
    return refuse('invalid', `The cron expression "${cron}" is wrong: ${cause}`)
  }
}
