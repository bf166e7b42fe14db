import { type ReactNode, useId, useState } from 'react'
import { Field, Input, Select } from '../../ui/controls/index.ts'
import { localAt, type Preset, presetOf, type Repeat, ruleOf, timeText } from './presets.ts'
import styles from './schedule.module.css'
import type { ScheduleForm } from './use-schedule-form.ts'

const repeats: Record<Repeat, string> = {
  unset: 'Only with Run now',
  once: 'Once',
  hourly: 'Hourly',
  daily: 'Daily',
  weekdays: 'Weekdays',
  weekly: 'Weekly',
  monthly: 'Monthly',
  custom: 'Custom',
}
const repeatOptions = Object.entries(repeats).map(([value, label]) => ({ value: value as Repeat, label }))

const weekdays = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday']
const numbers = (from: number, to: number) =>
  Array.from({ length: to - from + 1 }, (_, index) => from + index)

/** The part of its expression that each preset offers as a list. */
const lists: Partial<
  Record<Repeat, { label: string; part: 'minute' | 'weekday' | 'day'; values: number[] }>
> = {
  hourly: { label: 'At minute', part: 'minute', values: numbers(0, 59) },
  weekly: { label: 'On', part: 'weekday', values: [...numbers(1, 6), 0] },
  monthly: { label: 'On day', part: 'day', values: numbers(1, 31) },
}

export function TimeFields({ form }: { form: ScheduleForm }): ReactNode {
  const { config, fault, type, save } = form
  const preset = presetOf(config)
  const { repeat } = preset
  const list = lists[repeat]

  function ruleWith(change: Partial<Preset>) {
    // The zone shows only beside a rule, and the first rule is most likely meant for where its author is.
    const local = fault.zone || (repeat === 'unset' && config.timeZone === 'UTC')
    const timeZone = local ? Intl.DateTimeFormat().resolvedOptions().timeZone : config.timeZone
    return ruleOf({ ...preset, ...change }, timeZone, Date.now())
  }

  function typeTime(text: string) {
    const [hour, minute] = text.split(':').map(Number)
    if (minute !== undefined) type(ruleWith({ hour, minute }))
  }

  return (
    <>
      <div className={styles.row}>
        <Field label="Repeat" hint={repeat === 'unset' && 'Choose when it runs, and then press Resume.'}>
          <Select value={repeat} options={repeatOptions} onChange={(repeat) => save(ruleWith({ repeat }))} />
        </Field>
        {list && (
          <Field label={list.label}>
            <Select
              value={String(preset[list.part])}
              options={list.values.map((value) => ({
                value: String(value),
                label: (list.part === 'weekday' && weekdays[value]) || String(value),
              }))}
              onChange={(value) => save(ruleWith({ [list.part]: Number(value) }))}
            />
          </Field>
        )}
        {['daily', 'weekdays', 'weekly', 'monthly'].includes(repeat) && (
          <Field label="At">
            <Input
              type="time"
              required
              value={timeText(preset)}
              onChange={({ target }) => typeTime(target.value)}
            />
          </Field>
        )}
        {repeat === 'once' && (
          <Field label="At">
            <Input
              type="datetime-local"
              required
              value={localAt(config)}
              onChange={({ target }) => target.value && type({ at: target.value })}
            />
          </Field>
        )}
      </div>
      {repeat !== 'unset' && (
        <div className={styles.row}>
          {repeat !== 'once' && (
            <Field label="Cron">
              <Input
                mono
                aria-invalid={fault.rule !== undefined}
                value={config.cron}
                onChange={({ target }) => type({ cron: target.value, at: undefined })}
              />
            </Field>
          )}
          <ZoneField form={form} />
        </div>
      )}
    </>
  )
}

function ZoneField({ form: { config, fault, type } }: { form: ScheduleForm }): ReactNode {
  const id = useId()
  // Hundreds of options are too many to draw for every card on the Canvas.
  const [zones, setZones] = useState<string[]>([])
  return (
    <Field label="Time zone">
      <Input
        list={id}
        aria-invalid={fault.zone !== undefined}
        value={config.timeZone}
        onFocus={() => setZones(Intl.supportedValuesOf('timeZone'))}
        onChange={({ target }) => type({ timeZone: target.value.trim() })}
      />
      <datalist id={id}>
        {zones.map((zone) => (
          <option key={zone} value={zone} />
        ))}
      </datalist>
    </Field>
  )
}
