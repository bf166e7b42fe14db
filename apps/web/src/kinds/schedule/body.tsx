import { runScheduleNow, type ScheduleHistory, watchAttempts } from '@wireroom/protocol'
import { isRefusal } from '@wireroom/rules'
import { CirclePause, CirclePlay, CloudOff, Zap } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useStream } from '../../data/workspace/hooks.ts'
import { useWorkspace } from '../../data/workspace/workspace.ts'
import { Button, EmptyState, Tabs, toastRefusal, useAction } from '../../ui/controls/index.ts'
import type { BodyProps } from '../../widgets/card/kind-view.ts'
import { History } from './history.tsx'
import styles from './schedule.module.css'
import { Setup } from './setup.tsx'
import { useScheduleForm } from './use-schedule-form.ts'

const tabs = [
  { value: 'setup', label: 'Setup' },
  { value: 'history', label: 'History' },
] as const

export default function ScheduleBody({ node }: BodyProps<'schedule'>): ReactNode {
  const { canEdit, live, replica } = useWorkspace()
  const [tab, setTab] = useState<'setup' | 'history'>('setup')
  const [history, setHistory] = useState<ScheduleHistory>()
  const { busy, run } = useAction()
  const away = useStream(watchAttempts, { node: node.id }, (item) => setHistory(item))
  const form = useScheduleForm(node)
  const { paused, cron, at } = form.config
  const problem = form.fault.zone ?? form.fault.rule
  // What is on show is not stored while it is wrong, so resuming would run the rule from before.
  const canResume = !problem && (cron !== undefined || at !== undefined)

  async function runNow() {
    // The command that was just typed travels on another socket, and must get there first.
    await replica.catchUp()
    if (!isRefusal(toastRefusal(await live.call(runScheduleNow, { node: node.id })))) setTab('history')
  }

  return (
    <>
      <div className={styles.toolbar}>
        <Tabs label="View" value={tab} tabs={tabs} onChange={setTab} />
        {canEdit && (
          <>
            <Button size="sm" icon={Zap} busy={busy} onClick={() => run(runNow)}>
              Run now
            </Button>
            <Button
              size="sm"
              variant={paused ? 'primary' : 'default'}
              icon={paused ? CirclePlay : CirclePause}
              title={problem}
              disabled={paused && !canResume}
              onClick={() => form.save({ paused: !paused })}
            >
              {paused ? 'Resume' : 'Pause'}
            </Button>
          </>
        )}
      </div>
      {tab === 'setup' ? (
        <Setup node={node} form={form} pausedBecause={history?.pausedBecause} />
      ) : away ? (
        <EmptyState icon={CloudOff} title="The history is on the runner">
          {away.message}
        </EmptyState>
      ) : history ? (
        <History attempts={history.attempts} />
      ) : (
        <EmptyState loading title="Loading the history" />
      )}
    </>
  )
}
