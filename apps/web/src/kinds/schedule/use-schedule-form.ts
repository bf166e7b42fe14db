import type { CanvasNode, Config } from '@wireroom/graph'
import { checkTimeRule, isTimeZone } from '@wireroom/rules'
import { useEffect, useEffectEvent, useState } from 'react'
import { useKeptDraft } from '../../data/workspace/use-kept-draft.ts'
import { useWorkspace } from '../../data/workspace/workspace.ts'

type Settings = Partial<Config<'schedule'>>

export interface ScheduleForm {
  /** What is stored, under what this person has typed since. */
  config: Config<'schedule'>
  /** What is wrong with the zone, or else with the time rule. */
  fault: { zone?: string; rule?: string }
  /** A prompt or command that was being typed when the page closed. It is never stored unasked. */
  unfinished?: { text: string; discard(): void }
  /** Shows a change without storing it, so that a half-typed command or time never fires. */
  type(change: Settings): void
  /** Stores what was typed, and `change`. A time rule that is wrong stays on show, unstored. */
  save(change?: Settings): void
}

export function useScheduleForm(node: CanvasNode<'schedule'>): ScheduleForm {
  const { edit, graph } = useWorkspace()
  const [typed, setTyped] = useState<Settings>({})
  const { text: kept, keep, discard } = useKeptDraft(`payload.${node.id}`)
  const config = { ...node.config, ...typed }
  const message = checkTimeRule(config)?.message

  function save(change?: Settings): void {
    const wanted = { ...typed, ...change }
    const wrong = checkTimeRule({ ...node.config, ...wanted }) !== undefined
    const waits = ([name]: [string, unknown]) => wrong && ['cron', 'at', 'timeZone'].includes(name)
    const entries = Object.entries(wanted)
    const changed = entries.filter(
      (entry) => !waits(entry) && entry[1] !== node.config[entry[0] as keyof Settings],
    )
    setTyped(Object.fromEntries(entries.filter(waits)))
    if (wanted.payload !== undefined) discard()
    if (changed.length === 0) return
    const patch = Object.fromEntries(changed.map(([name, value]) => [name, value ?? null]))
    void edit([{ op: 'configure', node: node.id, config: patch }])
  }

  // A card that scrolls out of view is unmounted, and its field never loses the focus.
  const leave = useEffectEvent(() => graph.node(node.id) && save())
  useEffect(() => () => void leave(), [])

  return {
    config,
    fault: isTimeZone(config.timeZone) ? { rule: message } : { zone: message },
    unfinished: kept && kept !== config.payload ? { text: kept, discard } : undefined,
    type(change) {
      setTyped({ ...typed, ...change })
      if (change.payload !== undefined) keep(change.payload)
    },
    save,
  }
}
