import type { Member } from '@wireroom/protocol'
import { isRefusal, type Refusal, type Role } from '@wireroom/rules'
import { useCallback, useEffect, useState } from 'react'
import { request, workspaceApi } from '../account/request.ts'
import { toastRefusal } from '../controls/index.ts'
import { useWorkspace } from '../document/workspace.ts'

/** The Workspace's members, as they were when the component mounted or last changed one. */
export function useMembers() {
  const route = `${workspaceApi(useWorkspace().id)}/members`
  const [answer, setAnswer] = useState<{ members: Member[] } | Refusal>()
  const load = useCallback(() => request<{ members: Member[] }>('GET', route).then(setAnswer), [route])
  useEffect(() => void load(), [load])
  const change = (method: string, person: string, body?: object) =>
    request(method, `${route}/${person}`, body).then(toastRefusal).then(load)

  return {
    members: isRefusal(answer) ? undefined : answer?.members,
    refusal: isRefusal(answer) ? answer : undefined,
    setRole: (person: string, role: Role) => change('PATCH', person, { role }),
    remove: (person: string) => change('DELETE', person),
  }
}
