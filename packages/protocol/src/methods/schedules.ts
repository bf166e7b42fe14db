import type { NodeId } from '@wireroom/graph'
import { method } from '../wire/method.ts'
import { onNode } from './canvas.ts'
import type { StatusSummary } from './status.ts'

/** What was observed of an attempt. The first two are not its end. */
export const attemptOutcomes = {
  waiting: { label: 'Waiting', tone: 'busy' },
  running: { label: 'Running', tone: 'busy' },
  completed: { label: 'Completed', tone: 'good' },
  needs_attention: { label: 'Needs attention', tone: 'attention' },
  /** Delivered, with no result that could be observed. */
  fired: { label: 'Fired', tone: 'neutral' },
  failed: { label: 'Failed', tone: 'failed' },
  interrupted: { label: 'Interrupted', tone: 'neutral' },
  /** Not delivered: no target was running, or the rules or a person refused. */
  blocked: { label: 'Blocked', tone: 'failed' },
  /** The runner was down or asleep. */
  missed: { label: 'Missed', tone: 'neutral' },
  /** Another attempt was already waiting. */
  coalesced: { label: 'Coalesced', tone: 'neutral' },
} as const satisfies Record<string, Pick<StatusSummary, 'label' | 'tone'>>
export type AttemptOutcome = keyof typeof attemptOutcomes

export interface Attempt {
  id: number
  /** When it was due, or asked for. An ISO 8601 instant, like `endedAt`. */
  at: string
  outcome: AttemptOutcome
  /** The name of the person who chose Run now. */
  by?: string
  target?: NodeId
  endedAt?: string
  /** Why it waits, or ended as it did. */
  detail?: string
  exitCode?: number
  /** The end of a command's output, or of an agent's answer. */
  output?: string
}

export interface ScheduleHistory {
  /** The latest hundred, newest first. */
  attempts: Attempt[]
  next?: string
  /** Set when the Schedule paused itself. */
  pausedBecause?: string
}

/** Answers once the attempt is stored, and before it has ended. */
export const runScheduleNow = method('schedule.run', 'editor', onNode).returns<{ attempt: Attempt }>()

export const listAttempts = method('schedule.attempts', 'viewer', onNode).returns<ScheduleHistory>()

/** The whole history, and again after each change. */
export const watchAttempts = method('schedule.watch', 'viewer', onNode).streams<ScheduleHistory>()
