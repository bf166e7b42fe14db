// The copies of Canvases that this browser keeps: one IndexedDB database for each Workspace and epoch.
import type { Me } from '@wireroom/protocol'
import { isRefusal } from '@wireroom/rules'
import { useEffect, useState } from 'react'
import { request, workspaceApi } from '../api/request.ts'

export interface Copy {
  workspace: string
  epoch: string
}

export const databaseOf = ({ workspace, epoch }: Copy): string => `wireroom/${workspace}/${epoch}`

/**
 * A copy from before a restore, which may hold the only trace of later work. A restore signs everyone out, so
 * this has to find it with no account and no socket. The second value is for once it has been dealt with.
 */
export function useLeftCopy(me: Me | string): [Copy | undefined, () => void] {
  const [copy, setCopy] = useState<Copy>()
  useEffect(() => {
    if (typeof me === 'string' && me !== 'signed-out') return
    let wanted = true
    void findLeftCopy(typeof me === 'string' ? [] : me.workspaces).then((found) => wanted && setCopy(found))
    return () => {
      wanted = false
    }
  }, [me])
  return [copy, () => setCopy(undefined)]
}

async function findLeftCopy(current: Me['workspaces']): Promise<Copy | undefined> {
  const asked = new URLSearchParams(location.search).get('w')
  for (const copy of await keptCopies()) {
    if ((asked ?? copy.workspace) !== copy.workspace) continue
    if (!isCurrent(copy, current) && (await predatesRestore(copy))) return copy
  }
}

export const isCurrent = (copy: Copy, memberships: Me['workspaces']): boolean =>
  memberships.some(({ id, epoch }) => id === copy.workspace && epoch === copy.epoch)

export async function keptCopies(): Promise<Copy[]> {
  // A browser that refuses storage has no copy.
  return (await indexedDB.databases().catch(() => [])).flatMap(({ name = '' }) => {
    const [, workspace, epoch] = name.match(/^wireroom\/([\w-]+)\/([\w-]+)$/) ?? []
    return workspace && epoch ? { workspace, epoch } : []
  })
}

/** Undefined if the server could not be asked. */
export async function predatesRestore({ workspace, epoch }: Copy): Promise<boolean | undefined> {
  const answer = await request<{ restored: boolean }>('GET', `${workspaceApi(workspace)}/epochs/${epoch}`)
  return isRefusal(answer) ? undefined : answer.restored
}
