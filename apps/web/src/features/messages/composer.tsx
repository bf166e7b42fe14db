import { limits } from '@wireroom/graph'
import { promptAgent } from '@wireroom/protocol'
import { isRefusal } from '@wireroom/rules'
import { type ReactNode, useEffect, useEffectEvent } from 'react'
import { useKeptDraft } from '../../data/workspace/use-kept-draft.ts'
import { useWorkspace } from '../../data/workspace/workspace.ts'
import { Button, Form, isSendKey, Kbd, TextArea, toastRefusal, useAction } from '../../ui/controls/index.ts'
import styles from './messages.module.css'

interface Props {
  agents: { value: string; label: string }[]
  /** The recipient until the person picks some. */
  suggested?: string
}

/** Prompts one agent or several. */
export function Composer({ agents, suggested }: Props): ReactNode {
  const { live } = useWorkspace()
  const { text = '', keep, sent } = useKeptDraft('prompt')
  const chosen = useKeptDraft('prompt.recipients')
  const picked = chosen.text?.split(' ')
  const setPicked = (ids: string[]) => chosen.keep(ids.join(' '))
  const { busy, run } = useAction()
  const ids = agents.map(({ value }) => value)
  const recipients = ids.filter((id) => picked?.includes(id) ?? (id === suggested || ids.length === 1))
  // With nothing written, an earlier choice gives way to the suggestion.
  const dropStaleChoice = useEffectEvent(() => text || chosen.discard())
  useEffect(() => void dropStaleChoice(), [suggested])
  const toAll = recipients.length === ids.length
  const ready = recipients.length > 0 && text.trim() !== '' && !busy

  async function promptAll() {
    const answers = await Promise.all(recipients.map((node) => live.call(promptAgent, { node, text })))
    // The text stays for those who did not get it, and only for them.
    const missed = recipients.filter((_, index) => isRefusal(answers[index]))
    if (missed.length === 0) return sent()
    setPicked(missed)
    toastRefusal(answers.find(isRefusal))
  }

  function write(typed: string) {
    // A prompt that comes back must be for the agents that it was written to.
    if (!text && recipients.length > 0) setPicked(recipients)
    keep(typed)
  }

  const send = () => ready && run(promptAll)
  const toggle = (id: string) =>
    setPicked(recipients.includes(id) ? recipients.filter((each) => each !== id) : [...recipients, id])

  return (
    <Form className={styles.composer} onSubmit={send}>
      <fieldset className={styles.recipients} aria-label="Send to">
        {agents.length > 1 && (
          <button type="button" aria-pressed={toAll} onClick={() => setPicked(toAll ? [] : ids)}>
            All
          </button>
        )}
        {agents.map(({ value, label }) => (
          <button
            key={value}
            type="button"
            aria-pressed={recipients.includes(value)}
            onClick={() => toggle(value)}
          >
            {label}
          </button>
        ))}
      </fieldset>
      <TextArea
        aria-label="Prompt"
        placeholder={recipients.length > 0 ? 'Write a prompt' : 'Pick an agent above, and write a prompt'}
        maxLength={limits.message}
        value={text}
        onChange={({ target }) => write(target.value)}
        onKeyDown={(event) => isSendKey(event) && send()}
      />
      <div className={styles.send}>
        <Kbd>Ctrl+Enter</Kbd>
        <Button type="submit" variant="primary" disabled={!ready}>
          {recipients.length > 1 ? `Send to ${recipients.length}` : 'Send'}
        </Button>
      </div>
    </Form>
  )
}
