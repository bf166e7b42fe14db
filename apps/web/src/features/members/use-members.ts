import type { Member } from '@wireroom/protocol'
import { workspaceApi } from '../../data/api/request.ts'
import { type Resource, useResource } from '../../data/api/use-resource.ts'
import { useWorkspace } from '../../data/workspace/workspace.ts'

export function useMembers(): Resource<{ members: Member[] }> {
  return useResource(`${workspaceApi(useWorkspace().id)}/members`)
}
