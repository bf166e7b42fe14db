import { expect, test } from 'vitest'
import { localAt, presetOf, ruleOf } from './presets.ts'

const timeZone = 'Asia/Tokyo'

test.each([
  ['15 * * * *', { repeat: 'hourly', minute: 15 }],
  ['30 7 * * *', { repeat: 'daily', hour: 7, minute: 30 }],
  ['0 9 * * 1-5', { repeat: 'weekdays' }],
  ['0 18 * * 5', { repeat: 'weekly', weekday: 5 }],
  ['0 0 31 * *', { repeat: 'monthly', day: 31, hour: 0 }],
])('"%s" is a preset, and is written back as it was', (cron, expected) => {
  const preset = presetOf({ cron, timeZone })
  expect(preset).toMatchObject(expected)
  expect(ruleOf(preset, timeZone, 0).cron).toBe(cron)
})

test('spacing and the other number for Sunday do not hide a preset, and anything else is custom', () => {
  expect(presetOf({ cron: ' 05  09 * * 7 ', timeZone })).toMatchObject({
    repeat: 'weekly',
    minute: 5,
    weekday: 0,
  })
  for (const cron of ['*/5 * * * *', '0 9 1 * 1', '@daily', ''])
    expect(presetOf({ cron, timeZone }).repeat).toBe('custom')
})

test("a single time is offered and shown on the zone's own calendar", () => {
  const once = { ...presetOf({ timeZone }), repeat: 'once' }
  expect(ruleOf(once, timeZone, Date.parse('2026-01-31T20:00Z')).at).toBe('2026-02-02T09:00')
  expect(localAt({ at: '2026-01-31T20:00:00Z', timeZone })).toBe('2026-02-01T05:00')
})
