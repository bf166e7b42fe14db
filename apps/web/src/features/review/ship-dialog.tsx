import type { CanvasNode } from '@wireroom/graph'
import { mergeReview, pushReview, type Review, type Shipping } from '@wireroom/protocol'
import { counted } from '@wireroom/rules'
import { type ReactNode, useState } from 'react'
import { useKeptDraft } from '../../data/workspace/use-kept-draft.ts'
import { useWorkspace } from '../../data/workspace/workspace.ts'
import { hookPatience } from '../../kinds/git/repository.ts'
import {
  Button,
  Checkbox,
  Dialog,
  Field,
  Form,
  FormActions,
  Input,
  Notice,
  useAction,
} from '../../ui/controls/index.ts'
import { showHidden } from '../../ui/controls/show-hidden.ts'
import { suggestCommitMessage } from './commit-message.ts'
import { Conflicts } from './conflicts.tsx'
import { LeftOutSubmodules } from './left-out.tsx'
import styles from './review.module.css'

interface ShipDialogProps {
  how: 'merge' | 'push'
  agent: CanvasNode<'agent'>
  review: Review
  /** Called before any branch moves. */
  onShip(): void
  onClose(news?: string): void
}

interface Terms {
  verb: string
  what: string
  done: string
  description: string
  obstacle?: string
}

function termsOf(how: ShipDialogProps['how'], { branch, base, remote, unmergeable }: Review): Terms {
  if (how === 'merge') {
    return {
      verb: 'Merge',
      what: `${branch ?? 'the branch'} into ${base}`,
      done: 'Merged',
      description: 'It goes in whole or not at all. Nothing is pushed.',
      obstacle: unmergeable,
    }
  }
  const noRemote = 'There is no remote to push to. Add one: git remote add origin URL'
  return {
    verb: 'Push',
    what: `${branch ?? 'the branch'}${remote ? ` to ${remote}` : ''}`,
    done: 'Pushed',
    description: 'To the branch of the same name, and never by force.',
    obstacle: branch ? (remote ? undefined : noRemote) : 'The checkout is on no branch.',
  }
}

/** Asks before a merge or a push, and what is to become of uncommitted work. */
export function ShipDialog({ how, agent, review, onShip, onClose }: ShipDialogProps): ReactNode {
  const { graph, live } = useWorkspace()
  const { verb, what, done, description, obstacle } = termsOf(how, review)
  // In the main checkout, uncommitted work may well be somebody else's.
  const [wantsCommit, setWantsCommit] = useState(review.worktree !== undefined)
  const [suggested] = useState(() => suggestCommitMessage(graph, agent))
  const { text: message = suggested, keep: setMessage, sent } = useKeptDraft(`ship.${agent.id}`)
  const { busy, problem, run } = useAction()
  const [ticked, setTicked] = useState<string[]>([])
  const { secrets = [] } = review
  // With nothing else to commit, a tick alone asks for the commit.
  const offersSecrets = wantsCommit || review.uncommitted === 0
  const include = offersSecrets ? secrets.filter((path) => ticked.includes(path)) : []
  const commits = (wantsCommit && review.uncommitted > 0) || include.length > 0
  const isInConflict = how === 'merge' && review.conflicts.length > 0
  // What is not committed yet may be what resolves the conflict.
  const isEmpty = how === 'merge' && review.commits === 0
  const isBlocked = obstacle !== undefined || (commits ? !message.trim() : isInConflict || isEmpty)

  function ship(): void {
    const asked: Shipping = { node: agent.id, version: review.version }
    onShip()
    if (commits || review.uncommitted > 0) asked.uncommitted = commits ? 'commit' : 'leave'
    if (commits) Object.assign(asked, { message, include })
    void run<object>(
      () =>
        live.call<typeof mergeReview.params, object>(
          how === 'merge' ? mergeReview : pushReview,
          asked,
          hookPatience,
        ),
      () => {
        if (commits) sent()
        onClose(`${done} ${what}.`)
      },
    )
  }

  return (
    <Dialog title={`${verb} ${what}`} description={description} width={480} onClose={() => onClose()}>
      <Form onSubmit={ship}>
        {obstacle && <Notice tone="attention">{obstacle}</Notice>}
        {!obstacle && review.uncommitted > 0 && (
          <Checkbox
            label={`Commit the ${counted(review.uncommitted, 'uncommitted file')} first`}
            hint={
              commits
                ? 'With exactly the changes that this review shows.'
                : isEmpty
                  ? 'Without them there is nothing to merge.'
                  : 'Uncommitted work stays behind. Only commits go, which may differ from what this review shows.'
            }
            checked={wantsCommit}
            onChange={setWantsCommit}
          />
        )}
        {!obstacle && offersSecrets && secrets.length > 0 && (
          <fieldset className={styles.secrets}>
            <legend>These look like secrets, and stay behind unless you tick them</legend>
            {secrets.map((path) => (
              <Checkbox
                key={path}
                label={<code>{showHidden(path)}</code>}
                checked={ticked.includes(path)}
                onChange={(on) => setTicked(on ? [...ticked, path] : ticked.filter((each) => each !== path))}
              />
            ))}
          </fieldset>
        )}
        {!obstacle && <LeftOutSubmodules review={review} />}
        {!obstacle && commits && (
          <Field label="Commit message">
            <Input value={message} onChange={({ target }) => setMessage(target.value)} />
          </Field>
        )}
        {problem && (
          <Notice tone="failed" className={styles.problem}>
            {problem}
          </Notice>
        )}
        {isInConflict && <Conflicts agent={agent} review={review} onAsked={onClose} />}
        <FormActions>
          <Button onClick={() => onClose()}>Cancel</Button>
          <Button variant="primary" type="submit" busy={busy} disabled={isBlocked}>
            {commits ? `Commit and ${how}` : verb}
          </Button>
        </FormActions>
      </Form>
    </Dialog>
  )
}
