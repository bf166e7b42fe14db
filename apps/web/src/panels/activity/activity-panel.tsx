import type { LoggedEvent } from '@wireroom/protocol'
import { isRefusal } from '@wireroom/rules'
import { Activity } from 'lucide-react'
import { memo } from 'react'
import { Logo } from '../../account/screen.tsx'
import { Avatar, Badge, Button, EmptyState, Notice, TimeAgo } from '../../controls/index.ts'
import { useNode } from '../../document/workspace.ts'
import { useFrame } from '../../frame/frame-context.ts'
import { KindIcon } from '../../kinds/kind-icon.tsx'
import { useMembers } from '../../members/use-members.ts'
import styles from './activity.module.css'
import { useActivity } from './use-activity.ts'

export default function ActivityPanel() {
  const { events, hasOlder, state, loadOlder } = useActivity()
  const colors = new Map(useMembers().members?.map(({ id, color }) => [id, color]))
  if (events.length === 0 && state === 'loading') return <EmptyState loading title="Loading" />
  if (events.length === 0 && state === 'loaded') {
    return (
      <EmptyState icon={Activity} title="Nothing has happened yet">
        What people, agents and Schedules do is listed here, with all that was refused.
      </EmptyState>
    )
  }
  return (
    <>
      <ol className={styles.events}>
        {events.map((event) => (
          <EventRow key={event.id} event={event} color={colors.get(event.actor.id)} />
        ))}
      </ol>
      <footer className={styles.footer}>
        {isRefusal(state) && <Notice tone="failed">{state.message}</Notice>}
        {(hasOlder || isRefusal(state)) && (
          <Button busy={state === 'loading'} onClick={loadOlder}>
            {isRefusal(state) ? 'Try again' : 'Show older'}
          </Button>
        )}
      </footer>
    </>
  )
}

const EventRow = memo(function EventRow({ event, color }: { event: LoggedEvent; color?: string }) {
  const { actor, summary, refused, at } = event
  const node = useNode(event.node ?? '')
  const { showNode } = useFrame()
  const line = (
    <>
      <strong>{actor.name}</strong> {refused ? <s>{summary}</s> : summary}
    </>
  )
  return (
    <li className={styles.event}>
      <ActorIcon {...actor} color={color} />
      <div>
        {node ? (
          <button type="button" title={`Go to ${node.label}`} onClick={() => showNode(node.id)}>
            {line}
          </button>
        ) : (
          line
        )}
        {refused && (
          <p className={styles.refusal}>
            <Badge tone="failed">Refused</Badge> {refused.message}
          </p>
        )}
      </div>
      <TimeAgo at={at} />
    </li>
  )
})

function ActorIcon({ type, name, color }: LoggedEvent['actor'] & { color?: string }) {
  if (type === 'person') return <Avatar name={name} color={color} size={16} aria-hidden />
  return type === 'agent' || type === 'schedule' ? <KindIcon kind={type} size={16} /> : <Logo size={16} />
}
