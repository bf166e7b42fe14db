import { limits, type NodeId } from '@wireroom/graph'
import { answerInbox, type InboxAnswer, type InboxItem } from '@wireroom/protocol'
import { joined } from '@wireroom/rules'
import { ArrowUpRight } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import { isPhone, useFrame } from '../../data/frame/frame-context.ts'
import { fullScreenNode } from '../../data/frame/navigation-state.ts'
import { useKeptDraft } from '../../data/workspace/use-kept-draft.ts'
import { useWorkspace } from '../../data/workspace/workspace.ts'
import {
  Badge,
  Button,
  Contained,
  isSendKey,
  Scroller,
  TextArea,
  TimeAgo,
  toastRefusal,
  useAction,
} from '../../ui/controls/index.ts'
import { showHidden } from '../../ui/controls/show-hidden.ts'
import { DiffView } from '../../ui/text/diff-view.tsx'
import { answerDraft } from '../../widgets/drafts/unsent-answer.tsx'
import { nodePage } from '../navigation/node-links.ts'
import linkStyles from '../node-link/node-link.module.css'
import { NodeLink } from '../node-link/node-link.tsx'
import styles from './inbox.module.css'
import type { Waiting } from './waiting.ts'

const kindLabels: Record<InboxItem['kind'], string> = {
  permission: 'Permission',
  question: 'Question',
  held_message: 'Held message',
  ask_first: 'Ask first',
  guardrail_alert: 'Guardrail alert',
  schedule_failed: 'Schedule failed',
  access_request: 'Network access',
  project_needs: 'Project needs',
  cannot_confine: 'No sandbox',
  machine_access: 'Machine access',
  compose: 'Compose',
  page_dialog: 'Page dialog',
}

const whoMay = { owner: 'an owner', machineAccess: 'someone with machine access' }

const settlingMs = 500

/** What waits, in all of the person's Workspaces. */
export function OpenItems({ waiting }: { waiting: Waiting[] }): ReactNode {
  return waiting.map(({ key, item, source }, position) => (
    <Contained key={key}>
      <OpenItem item={item} source={source} position={position} />
    </Contained>
  ))
}

type ItemProps = Omit<Waiting, 'key'>

function OpenItem({ item, source, position }: ItemProps & { position: number }): ReactNode {
  // When a colleague answers the item above, this one slides under a pointer that was about to click.
  const [settledAt, setSettledAt] = useState<number>()
  useEffect(() => {
    const timer = setTimeout(() => setSettledAt(position), settlingMs)
    return () => clearTimeout(timer)
  }, [position])
  const canAnswer = source.canEdit && (!item.needs || source.has[item.needs])
  const isHere = source.id === useWorkspace().id
  const editable = canAnswer && item.input === 'edit'
  return (
    <article className={styles.item} aria-label={item.title} data-settling={settledAt !== position}>
      <header>
        <Badge tone="attention">{kindLabels[item.kind] ?? 'Needs you'}</Badge>
        {isHere ? (
          [...new Set(item.nodes)].map((id) => <NodeLink key={id} id={id} />)
        ) : (
          <a className={linkStyles.link} href={nodePage(source.id, item.nodes[0])}>
            <span>{[source.name, item.label].filter(Boolean).join(' / ')}</span>
            <ArrowUpRight size={12} />
          </a>
        )}
        <TimeAgo at={item.at} />
      </header>
      <h3>{item.title}</h3>
      {item.detail && !editable && <Detail {...item.detail} />}
      {source.canEdit ? (
        <AnswerForm item={item} source={source} />
      ) : (
        <p className={styles.aside}>
          {item.needs ? `Only ${whoMay[item.needs]}` : 'An editor'} can answer this.
        </p>
      )}
    </article>
  )
}

function AnswerForm({ item, source }: ItemProps): ReactNode {
  const isHere = source.id === useWorkspace().id
  const { text: typed, keep, discard } = useKeptDraft(answerDraft(item.message ?? item.id), source.id)
  const { busy, run } = useAction()
  const { showNode } = useFrame()
  const [waiting] = item.nodes
  const lacks = (needs = item.needs) => (needs && !source.has[needs] ? needs : undefined)
  const input = lacks() ? undefined : item.input
  const barred = item.choices.filter(({ needs }) => lacks(needs))
  const lacking = lacks() ?? lacks(barred[0]?.needs)
  const replying = input === 'reply'
  const text = typed ?? (item.input === 'edit' ? item.detail?.text : undefined)
  const answer = (choice?: string) =>
    run(() => source.live.call(answerInbox, { item: item.id, choice, text }).then(toastRefusal), discard)
  function goTo(node: NodeId): void {
    if (!isHere) location.assign(nodePage(source.id, node))
    // A phone's card is too small to read a dialog in.
    else if (isPhone()) fullScreenNode.set(node)
    else showNode(node)
  }

  return (
    <>
      {input && (
        <TextArea
          aria-label={replying ? 'Your reply' : 'Text to send'}
          placeholder={replying ? 'Type a reply' : undefined}
          className={styles.input}
          maxLength={limits.message}
          value={text ?? ''}
          onChange={({ target }) => keep(target.value)}
          onKeyDown={(event) => replying && isSendKey(event) && answer()}
        />
      )}
      <div className={styles.choices}>
        {!item.input && item.choices.length === 0 && waiting && (
          <Button onClick={() => goTo(waiting)}>Answer on the Canvas</Button>
        )}
        {item.choices.map(({ id, label, style, needs }) => (
          <Button
            key={id}
            variant={style}
            disabled={busy || lacks(needs) !== undefined}
            onClick={() => answer(id)}
          >
            {label}
          </Button>
        ))}
        {replying && (
          <Button
            variant={text?.trim() ? 'primary' : 'default'}
            disabled={busy || !text?.trim()}
            onClick={() => answer()}
          >
            Reply
          </Button>
        )}
      </div>
      {lacking && (
        <p className={styles.aside}>
          Only {whoMay[lacking]} can{' '}
          {lacks() ? 'answer this' : `choose ${joined(barred.map(({ label }) => `“${label}”`))}`}.
        </p>
      )}
    </>
  )
}

export function AnsweredItem({ item, answer }: { item: InboxItem; answer: InboxAnswer }): ReactNode {
  const choice = item.choices.find(({ id }) => id === answer.choice)?.label
  const edited = item.input === 'edit' && answer.text !== undefined && answer.text !== item.detail?.text
  const reply = item.input === 'reply' ? answer.text : undefined
  return (
    <details className={styles.answered} aria-label={item.title}>
      <summary>
        <span className={styles.aside}>{item.title}</span>
        <TimeAgo at={answer.at} />
        <span>
          <strong>{answer.by.name}</strong> answered: {[choice, reply].filter(Boolean).join(', ')}
          {edited && ' (edited)'}
        </span>
      </summary>
      {item.detail && <Detail {...item.detail} />}
      {edited && <Detail format="text" text={answer.text ?? ''} />}
    </details>
  )
}

function Detail({ format, text, fromEnd }: NonNullable<InboxItem['detail']>): ReactNode {
  const shown = showHidden(text)
  return (
    <Scroller className={styles.detail} label="In full" data-format={format} data-from-end={fromEnd}>
      {format === 'diff' ? <DiffView diff={shown} /> : shown}
    </Scroller>
  )
}
