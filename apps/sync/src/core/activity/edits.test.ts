import { applyChanges } from '@wireroom/graph'
import { planBatch } from '@wireroom/rules'
import { owner } from '@wireroom/rules/sketch'
import { expect } from 'vitest'
import { addNote, openDocument, updateOf } from '../../testing/clients.ts'
import { test } from '../../testing/shared-server.ts'

test("a person's edits of the document are logged under their name, and moves are not", async ({
  workspace,
}) => {
  const { token, id } = await workspace.invite('editor')
  const { doc, graph, send, barrier } = await openDocument(workspace, token)
  const edit = (...ops) => {
    const plan = planBatch(graph, owner, ops)
    send(updateOf(doc, () => applyChanges(graph, plan.changes)))
    return plan.result.refs
  }
  const create = (kind, label, config?) => edit({ op: 'create', ref: 'it', kind, label, config }).it
  const [agent, note, git] = [create('agent', 'Builder'), create('note', 'Plan'), create('git', 'Repo')]
  edit({ op: 'place', node: note, box: { x: 900 } })
  edit({ op: 'rename', node: note, label: 'Steps' })
  edit({ op: 'configure', node: agent, config: { allowEditing: true, args: ['--key=secret'] } })
  edit({ op: 'connect', a: agent, b: note })
  edit({ op: 'guard', agent, node: note, on: true })
  edit({ op: 'guard', agent, node: note, on: false })
  edit({ op: 'disconnect', a: agent, b: note })
  edit({ op: 'connect', a: agent, b: git })
  edit({ op: 'grant', agent, node: git, connectors: ['git-commit'], askFirst: true })
  edit({ op: 'delete', node: git })
  await barrier()
  const runner = await openDocument(workspace, workspace.runner)
  runner.send(addNote(runner.doc, 'logged-by-the-runner-itself'))
  await runner.barrier()

  const { events } = (await workspace.ask('GET W/activity?after=2')).body
  expect(events.reverse().map(({ action, summary }) => `${action}: ${summary}`)).toEqual([
    'create: created Coding Agent "Builder"',
    'create: created Sticky Note "Plan"',
    'create: created Git "Repo"',
    'rename: renamed Sticky Note "Plan" to "Steps"',
    'configure: changed allowEditing to on, args in Coding Agent "Builder"',
    'connect: wired Coding Agent "Builder" and Sticky Note "Steps"',
    'guard: set the Guardrail for Coding Agent "Builder" on Sticky Note "Steps"',
    'guard: lifted the Guardrail for Coding Agent "Builder" on Sticky Note "Steps"',
    'disconnect: cut the wire between Coding Agent "Builder" and Sticky Note "Steps"',
    'connect: wired Coding Agent "Builder" and Git "Repo"',
    'grant: gave Coding Agent "Builder" git-log on Git "Repo"',
    'grant: gave Coding Agent "Builder" git-commit (ask first) on Git "Repo"',
    'delete: deleted Git "Repo"',
  ])
  for (const { actor } of events) expect(actor).toEqual({ type: 'person', id, name: 'Guest' })
  expect(JSON.stringify(events)).not.toContain('secret')
})
