import type { BackupSummary, RestoreJob } from '@wireroom/protocol'
import { isSameName, listed, type Refusal, refuse } from '@wireroom/rules'

type Workspaces = BackupSummary['workspaces']

/** The Workspaces with their project folders where they are now, which is how `wireroom up` finds them. */
export function moveProjects(workspaces: Workspaces, moves: RestoreJob['projects']): Workspaces | Refusal {
  const folders = new Map(workspaces.map(({ id, folder }) => [id, folder]))
  for (const { workspace: named, folder } of moves) {
    const [meant, other] = workspaces.filter(
      (each) =>
        named === undefined || named === each.id || named === each.folder || isSameName(named, each.name),
    )
    if (!meant || other) {
      const list = listed(workspaces)
      const held = list ? `The backup holds:${list}` : 'The backup holds none.'
      return refuse('invalid', `Say which Workspace ${folder} is for, as --project ID=FOLDER. ${held}`)
    }
    folders.set(meant.id, folder)
  }
  const shared = [...folders.values()].find((folder, index, all) => folder && all.indexOf(folder) !== index)
  if (shared) return refuse('invalid', `Two Workspaces would have ${shared}, so give each its own --project.`)
  return workspaces.map((each) => ({ ...each, folder: folders.get(each.id) ?? null }))
}
