import { statSync } from 'node:fs'
import { resolve } from 'node:path'
import type { CanvasNode } from '@wireroom/graph'
import { type Refusal, refuse } from '@wireroom/rules'
import type { Workspace } from '../workspace/workspace.ts'

/** The one place that decides which folder a Node's session starts in. */
export async function workingFolder(
  { project }: Workspace,
  { config }: CanvasNode<'agent' | 'terminal'>,
): Promise<string | Refusal> {
  const folder = resolve(project, ('cwd' in config && config.cwd) || '.')
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return folder
  return refuse('not_found', `There is no folder ${folder}. Create it, or choose another in the settings.`)
}
