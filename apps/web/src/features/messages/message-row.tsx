import { limits } from '@wireroom/graph'
import { approveMessage, type Message, type MessageState, rejectMessage } from '@wireroom/protocol'
import { isRefusal } from '@wireroom/rules'
import { ArrowRight } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useKeptDraft } from '../../data/workspace/use-kept-draft.ts'
import { useNode, useWorkspace } from '../../data/workspace/workspace.ts'
import { Badge, Button, TextArea, TimeAgo, toastRefusal } from '../../ui/controls/index.ts'
import { answerDraft, UnsentAnswer } from '../../widgets/drafts/unsent-answer.tsx'
import { NodeLink } from '../node-link/node-link.tsx'
import styles from './messages.module.css'

const states = {
  held: { label: 'Held', tone: 'attention' },
  queued: { label: 'Queued', tone: 'busy' },
  delivered: { label: 'Delivered', tone: 'neutral' },
  answered: { label: 'Answered', tone: 'good' },
  rejected: { label: 'Rejected', tone: 'neutral' },
  failed: { label: 'Failed', tone: 'failed' },
} as const satisfies Record<MessageState, unknown>

/** In place of Delivered, for a message whose turn did not finish. */
const unfinished = {
  interrupted: { label: 'Interrupted', tone: 'neutral' },
  failed: states.failed,
} as const

export function MessageRow({ message, onThread }: { message: Message; onThread?(): void }): ReactNode {
  const { canEdit, live } = useWorkspace()
  const { id, sender, state, turn } = message
  const badge =
    state === 'delivered' && turn && turn.how !== 'completed' ? unfinished[turn.how] : states[state]
  const recipient = useNode(message.to)
  const { text: draft, keep, discard } = useKeptDraft(answerDraft(id))
  const [askedToEdit, setAskedToEdit] = useState(false)
  const editing = canEdit && draft !== undefined && state === 'held'
  const settle = (outcome: unknown) => isRefusal(toastRefusal(outcome)) || discard()
  const approve = () => live.call(approveMessage, { message: id, text: draft }).then(settle)
  const reject = () => live.call(rejectMessage, { message: id }).then(settle)
  function beginEditing() {
    setAskedToEdit(true)
    keep(message.text)
  }

  return (
    <article
      className={styles.message}
      aria-label={`${sender.name} to ${recipient?.label ?? 'a deleted agent'}`}
    >
      <header>
        <Party id={sender.id} name={sender.name} />
        <ArrowRight size={12} aria-hidden />
        <Party id={message.to} name="Deleted agent" />
        <TimeAgo at={message.at} />
      </header>
      {editing ? (
        <TextArea
          aria-label="Text to send"
          autoFocus={askedToEdit}
          maxLength={limits.message}
          value={draft}
          onChange={({ target }) => keep(target.value)}
        />
      ) : (
        <p className={styles.text}>{message.text}</p>
      )}
      {turn?.text && <blockquote className={styles.text}>{turn.text}</blockquote>}
      <footer>
        <Badge tone={badge.tone}>{badge.label}</Badge>
        <span>{remarksOn(message)}</span>
        {onThread && (message.replyTo || (state === 'answered' && !turn?.text)) && (
          <button type="button" onClick={onThread}>
            Thread
          </button>
        )}
        {canEdit && state === 'queued' && (
          <button type="button" onClick={reject}>
            Withdraw
          </button>
        )}
      </footer>
      {state !== 'held' && <UnsentAnswer name={answerDraft(id)} sent={message.text} />}
      {canEdit && state === 'held' && (
        <div className={styles.decisions}>
          <Button variant="primary" disabled={draft?.trim() === ''} onClick={approve}>
            Approve
          </Button>
          {editing ? (
            <Button onClick={discard}>Discard edit</Button>
          ) : (
            <Button onClick={beginEditing}>Edit</Button>
          )}
          <Button onClick={reject}>Reject</Button>
        </div>
      )}
    </article>
  )
}

/** A Node that is on the Canvas, or else a name. */
function Party({ id, name }: { id: string; name: string }): ReactNode {
  return useNode(id) ? <NodeLink id={id} /> : <strong>{name}</strong>
}

function remarksOn({ kind, state, reason, possiblyDelivered, decidedBy, edited, turn }: Message): string {
  const decision = state === 'rejected' ? 'By' : edited ? 'Edited and approved by' : 'Approved by'
  const remarks = [
    kind === 'delegation' && 'A delegated task.',
    decidedBy && `${decision} ${decidedBy}.`,
    reason,
    possiblyDelivered && 'It may have arrived, and will not be sent again.',
    turn?.how === 'interrupted' && 'Its turn was interrupted.',
    turn?.how === 'failed' && 'Its turn failed.',
  ]
  return remarks.filter(Boolean).join(' ')
}
