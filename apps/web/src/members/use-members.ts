import type { Member } from '@wireroom/protocol'
import { workspaceApi } from '../account/request.ts'
import { type Resource, useResource } from '../account/use-resource.ts'
import { useWorkspace } from '../document/workspace.ts'

export function useMembers(): Resource<{ members: Member[] }> {
  return useResource(`${workspaceApi(useWorkspace().id)}/members`)
}
