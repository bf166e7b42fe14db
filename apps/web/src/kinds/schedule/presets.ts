// Presets are a way to read and write the one stored expression. Nothing else is stored for them.
import { checkTimeRule, instantOf, type TimeRule, wallTimeAt } from '@wireroom/rules'

/** The shape of each repeating preset's cron expression. */
const shapes = {
  hourly: 'minute * * * *',
  daily: 'minute hour * * *',
  weekdays: 'minute hour * * 1-5',
  weekly: 'minute hour * * weekday',
  monthly: 'minute hour day * *',
}

export type Repeat = keyof typeof shapes | 'once' | 'custom' | 'unset'

export interface Preset {
  repeat: Repeat
  minute: number
  hour: number
  /** Of the month. */
  day: number
  /** From 0 for Sunday. */
  weekday: number
}

const defaults = { minute: 0, hour: 9, day: 1, weekday: 1 }
const part = /[a-z]+/g

export function presetOf({ cron, at }: TimeRule): Preset {
  if (cron === undefined) return { ...defaults, repeat: at === undefined ? 'unset' : 'once' }
  for (const [repeat, shape] of Object.entries(shapes)) {
    const pattern = new RegExp(`^${shape.replaceAll('*', '\\*').replace(part, '(?<$&>\\d+)')}$`)
    const found = pattern.exec(cron.trim().replace(/\s+/g, ' '))?.groups
    if (!found) continue
    const parts = {
      ...defaults,
      ...Object.fromEntries(Object.entries(found).map(([name, digits]) => [name, Number(digits)])),
    }
    return { ...parts, weekday: parts.weekday % 7, repeat: repeat as Repeat }
  }
  return { ...defaults, repeat: 'custom' }
}

/** A new single time is tomorrow, at the preset's time of day. */
export function ruleOf(preset: Preset, timeZone: string, now: number): TimeRule {
  const { repeat } = preset
  if (repeat === 'unset') return { timeZone, cron: undefined, at: undefined }
  if (repeat === 'once') {
    const tomorrow = localText(wallTimeAt(timeZone, now) + 86_400_000).slice(0, 10)
    return { timeZone, cron: undefined, at: `${tomorrow}T${timeText(preset)}` }
  }
  const shape = repeat === 'custom' ? '*/15 * * * *' : shapes[repeat]
  return {
    timeZone,
    at: undefined,
    cron: shape.replace(part, (name) => String(preset[name as keyof Preset])),
  }
}

export function timeText({ hour, minute }: Preset): string {
  return [hour, minute].map((count) => String(count).padStart(2, '0')).join(':')
}

/** The single time as the zone's clocks show it, which is what a date field takes. */
export function localAt({ at = '', timeZone }: TimeRule): string {
  return checkTimeRule({ at, timeZone }) ? at : localText(wallTimeAt(timeZone, instantOf(at, timeZone)))
}

const localText = (wall: number) => new Date(wall).toISOString().slice(0, 16)
