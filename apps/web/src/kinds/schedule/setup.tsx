import { type CanvasNode, limits } from '@wireroom/graph'
import { agentsBehind, clip, decideDelivery, joined, type Operation, targetOf } from '@wireroom/rules'
import { Bot } from 'lucide-react'
import { type ReactNode, useRef } from 'react'
import { useGraph, useWorkspace } from '../../data/workspace/workspace.ts'
import { Button, Field, FormActions, Notice, Switch, TextArea } from '../../ui/controls/index.ts'
import styles from './schedule.module.css'
import { TimeFields } from './time-fields.tsx'
import { Upcoming } from './upcoming.tsx'
import type { ScheduleForm } from './use-schedule-form.ts'

interface SetupProps {
  node: CanvasNode<'schedule'>
  form: ScheduleForm
  pausedBecause: string | undefined
}

export function Setup({ node, form, pausedBecause }: SetupProps): ReactNode {
  const { canEdit } = useWorkspace()
  const { config, fault, unfinished } = form
  const payloadField = useRef<HTMLTextAreaElement>(null)
  const target = useGraph((graph) => {
    const found = targetOf(graph, node.id)
    return found && { kind: found.kind, label: found.label }
  })
  const prompts = target?.kind === 'agent'
  const problem = fault.zone ?? fault.rule
  function continueWith(payload: string): void {
    payloadField.current?.focus()
    form.type({ payload })
  }

  return (
    <div className={styles.scroll}>
      <fieldset
        className={styles.setup}
        disabled={!canEdit}
        onBlur={() => form.save()}
        onKeyDown={({ key, target }) => key === 'Enter' && target instanceof HTMLInputElement && form.save()}
      >
        {config.paused && pausedBecause && <Notice>Paused. {pausedBecause}</Notice>}
        <Authorship node={node} />
        <Field
          label={target ? `${prompts ? 'Prompt' : 'Command'} for ${target.label}` : 'Prompt or command'}
          hint={!target && "Click a dot on this card's edge to wire it to one Coding Agent or Terminal."}
        >
          <TextArea
            ref={payloadField}
            rows={2}
            mono={target?.kind === 'terminal'}
            maxLength={limits.message}
            placeholder={prompts ? 'Review what changed since yesterday.' : 'npm test'}
            value={config.payload}
            onChange={({ target }) => form.type({ payload: target.value })}
          />
        </Field>
        {unfinished && (
          <Notice>
            <p className={styles.unfinished}>You left this unfinished: “{clip(unfinished.text, 80)}”</p>
            <FormActions>
              <Button size="sm" variant="ghost" onClick={unfinished.discard}>
                Discard
              </Button>
              <Button size="sm" onClick={() => continueWith(unfinished.text)}>
                Continue
              </Button>
            </FormActions>
          </Notice>
        )}
        <TimeFields form={form} />
        {problem && (
          <Notice tone="failed">
            <p>{problem}</p>
            {!config.paused && <p>Until that is mended, the last valid rule runs.</p>}
          </Notice>
        )}
        {!(problem && config.paused) && <Upcoming {...(problem ? node.config : config)} />}
        {prompts && (
          <Switch
            label="Start a fresh conversation each time"
            checked={config.freshConversation}
            onChange={(freshConversation) => form.save({ freshConversation })}
          />
        )}
      </fieldset>
    </div>
  )
}

/** A Schedule that an agent had a hand in is bound by that agent's access, until a person adopts it. */
function Authorship({ node }: { node: CanvasNode<'schedule'> }): ReactNode {
  const { graph, edit } = useWorkspace()
  const { agents, refused } = useGraph((graph) => ({
    agents: agentsBehind(graph, node).map((id) => graph.node(id)?.label ?? 'a deleted agent'),
    refused: targetOf(graph, node.id) !== undefined && !decideDelivery(graph, node).ok,
  }))
  if (agents.length === 0) return null

  function adopt() {
    const target = targetOf(graph, node.id)
    const rewire = (op: 'disconnect' | 'connect'): Operation[] =>
      target ? [{ op, a: node.id, b: target.id }] : []
    void edit([
      { op: 'configure', node: node.id, config: node.config },
      ...rewire('disconnect'),
      ...rewire('connect'),
    ])
  }

  const names = joined(agents)
  return (
    <Notice
      icon={Bot}
      tone={refused ? 'attention' : 'neutral'}
      action={
        <Button size="sm" onClick={adopt}>
          Make it mine
        </Button>
      }
    >
      {refused
        ? `Blocked: set up by ${names}, who may not deliver this now.`
        : `Set up by ${names}, and bound by the same access.`}
    </Notice>
  )
}
