import { join } from 'node:path'
import type { CanvasNode } from '@wireroom/graph'
import {
  type Call,
  gitBranch,
  gitCommit,
  gitDiff,
  gitLog,
  gitShow,
  gitStage,
  gitStatus,
  gitSwitch,
  type onNode,
  watchRepository,
} from '@wireroom/protocol'
import { decide, isRefusal, nameOf, type Refusal } from '@wireroom/rules'
import type { z } from 'zod'
import type { Gate } from '../../gate/gate.ts'
import type { ToolCall } from '../../gate/tool.ts'
import { clip } from '../../link/activity.ts'
import type { Workspace } from '../../workspace/workspace.ts'
import { Turns } from '../../worktrees/turns.ts'
import type { Worktrees } from '../../worktrees/worktrees.ts'
import { branch, commit, stage, switchTo } from './changes.ts'
import { diff, log, show } from './history.ts'
import { Repositories } from './repositories.ts'
import { statusOf } from './status.ts'

interface Operation<Args, Result> {
  description: string
  /** For the activity log and the card. */
  did(args: Args): string
  /** `call` is absent for a person. */
  run(root: string, args: Args, call?: ToolCall): Promise<Result | Refusal>
}

export function serveGit(workspace: Workspace, { tools }: Gate, worktrees: Worktrees): void {
  const { graph, people, activity, statuses, sources } = workspace
  const repositories = new Repositories(workspace, worktrees)
  const turns = new Turns()

  /** Makes one operation both a person's method and an agent's tool. */
  function serve<Params extends z.ZodType<{ node: string }>, Result extends object>(
    method: Call<Params, Result>,
    { description, did, run }: Operation<z.output<Params>, Result>,
  ): void {
    type Args = z.output<Params>
    const name = method.name.replace('.', '_')
    const changes = method.audience === 'editor'

    async function perform(node: CanvasNode<'git'>, args: Args, call?: ToolCall) {
      const root = await repositories.rootOf(node)
      if (isRefusal(root)) return root
      if (!changes) return run(root, args, call)
      // git refuses a second change while the first holds its lock.
      const outcome = await turns.take(root, async () => (await call?.recheck()) ?? run(root, args, call))
      if (graph.node(node.id)) await repositories.surveyOf(node.id).refresh()
      return outcome
    }

    people.call(method as Call<Params, object>, ['git'], async (node, args, { person }) => {
      const outcome = await perform(node, args)
      const refusal = isRefusal(outcome) ? outcome : undefined
      if (changes)
        activity.record(person, {
          action: name,
          node: node.id,
          summary: `${did(args)} in ${nameOf(node)}`,
          data: args,
          refusal,
        })
      return outcome
    })

    tools.addOperation({
      kind: 'git',
      name,
      description,
      input: (method.params as z.ZodType as typeof onNode).omit({ node: true }),
      summary: (args, node) => `${did(args as Args)} in ${node}`,
      async run(node, args, call) {
        const outcome = await perform(node, args as Args, call)
        const deed = {
          by: graph.node(call.agent)?.label ?? '',
          did: did(args as Args),
          at: new Date().toISOString(),
        }
        if (!isRefusal(outcome)) statuses.set(node.id, 'git', deed)
        return outcome
      },
    })
  }

  /** A switch rewrites files, so the agent's Guardrails on them apply, as they are once git has named them. */
  async function checkRewrite({ agent, recheck }: ToolCall, root: string, paths: string[]) {
    const mayWrite = (path: string) =>
      decide(graph, { type: 'agent', id: agent }, { type: 'write_source', path: join(root, path) }, sources)
    return (await recheck()) ?? paths.map(mayWrite).find(isRefusal)
  }

  people.stream(watchRepository, ['git'], ({ id }, _, sink, { signal }) =>
    repositories.surveyOf(id).watch(sink, signal),
  )

  serve(gitStatus, {
    description: 'Give the current branch, and the files that are changed or staged.',
    did: () => 'read the status',
    run: statusOf,
  })
  serve(gitLog, { description: 'List commits, the newest first.', did: () => 'read the history', run: log })
  serve(gitDiff, {
    description: 'Give the changes that are not committed, new files included, as a unified diff.',
    did: () => 'read the diff',
    run: diff,
  })
  serve(gitShow, {
    description: "Give a commit's message and diff.",
    did: ({ ref }) => `read the commit ${clip(ref, 40)}`,
    run: show,
  })
  serve(gitStage, {
    description: 'Stage files, or unstage them.',
    did: ({ paths, unstage }) => `${unstage ? 'unstaged' : 'staged'} ${clip(paths.join(', '), 80)}`,
    run: stage,
  })
  serve(gitCommit, {
    description:
      'Commit. With `paths`, stage and commit just those. Without, commit what is staged, or every change if nothing is.',
    did: ({ message }) => `committed "${clip(message.split('\n')[0] ?? '', 80)}"`,
    run: (root, args, call) => commit(root, args, call?.signal),
  })
  serve(gitBranch, {
    description: 'List the branches. With `name`, first make that one, without switching to it.',
    did: ({ name }) => (name ? `made the branch ${name}` : 'listed the branches'),
    run: branch,
  })
  serve(gitSwitch, {
    description: 'Switch to a branch. Uncommitted changes are kept, or the switch is refused.',
    did: ({ branch }) => `switched to ${branch}`,
    run: (root, { branch }, call) =>
      switchTo(root, branch, async (paths) => call && checkRewrite(call, root, paths)),
  })
}
