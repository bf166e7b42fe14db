import type { NodeId } from '@wireroom/graph'
import { deleteComment, editComment, type ReviewComment } from '@wireroom/protocol'
import { Pencil, Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import {
  Badge,
  Button,
  Form,
  FormActions,
  IconButton,
  isSendKey,
  Notice,
  TextArea,
  TimeAgo,
  useAction,
} from '../controls/index.ts'
import { useWorkspace } from '../document/workspace.ts'
import { showHidden } from '../panels/inbox/show-hidden.ts'
import { useTabText } from '../state/use-tab-text.ts'
import styles from './review.module.css'

interface CommentProps {
  node: NodeId
  comment: ReviewComment
  /** It is shown away from its line, so it names and quotes that. */
  quoted?: boolean
  /** It cannot be changed here. */
  fixed?: boolean
}

export function Comment({ node, comment, quoted, fixed }: CommentProps): ReactNode {
  const { id, author, at, path, line, quote, text, outdated, message } = comment
  const { live, canEdit, me } = useWorkspace()
  const [isEditing, setEditing] = useState(false)
  const { problem, run } = useAction()
  return (
    <article className={styles.comment} aria-label={`Comment by ${author.name}`}>
      <header>
        <strong>{author.name}</strong>
        <TimeAgo at={at} />
        <Badge tone={message ? 'neutral' : 'accent'}>{message ? 'Sent' : 'Draft'}</Badge>
        {outdated && <Badge title="Its line has changed since">Outdated</Badge>}
        <span hidden={fixed}>
          {canEdit && !message && author.id === me.id && (
            <IconButton size="sm" icon={Pencil} label="Edit comment" onClick={() => setEditing(true)} />
          )}
          {canEdit && (
            <IconButton
              size="sm"
              icon={Trash2}
              label="Delete comment"
              onClick={() => run(() => live.call(deleteComment, { node, comment: id }))}
            />
          )}
        </span>
      </header>
      {quoted && (
        <pre>
          <small>{`${showHidden(path)}:${line}`}</small>
          {showHidden(quote)}
        </pre>
      )}
      {isEditing ? (
        <CommentForm
          draft={id}
          initial={text}
          action="Save comment"
          save={(reworded) => live.call(editComment, { node, comment: id, text: reworded })}
          onClose={() => setEditing(false)}
        />
      ) : (
        <p>{text}</p>
      )}
      {problem && <Notice tone="failed">{problem}</Notice>}
    </article>
  )
}

interface CommentFormProps {
  /** Names what is typed, which is kept until it is saved or cancelled. */
  draft: string
  initial?: string
  action: string
  save(text: string): Promise<unknown>
  onClose(): void
}

export function CommentForm({ draft, initial = '', action, save, onClose }: CommentFormProps): ReactNode {
  const [kept, keep] = useTabText(`review.${draft}`)
  const [text, setText] = useState(kept || initial)
  const { busy, problem, run } = useAction()
  function discard(): void {
    keep('')
    onClose()
  }
  const submit = () => text.trim() && run(() => save(text), discard)

  return (
    <Form className={styles.form} onSubmit={submit}>
      <TextArea
        autoFocus
        rows={2}
        aria-label="Comment"
        placeholder="What should change?"
        value={text}
        onChange={({ target }) => {
          setText(target.value)
          keep(target.value)
        }}
        onKeyDown={(event) => {
          if (event.key === 'Escape') onClose()
          if (isSendKey(event)) void submit()
        }}
      />
      {problem && <Notice tone="failed">{problem}</Notice>}
      <FormActions>
        <Button size="sm" variant="ghost" onClick={discard}>
          Cancel
        </Button>
        <Button size="sm" variant="primary" type="submit" busy={busy} disabled={!text.trim()}>
          {action}
        </Button>
      </FormActions>
    </Form>
  )
}
