import type { Me } from '@wireroom/protocol'
import { isRefusal, type Refusal } from '@wireroom/rules'
import { equalityDeep } from 'lib0/function'
import { Cell } from '../../ui/state/cell.ts'
import { useCell } from '../../ui/state/use-cell.ts'
import { keepKey, ownKey } from './browser-key.ts'
import { request } from './request.ts'

export type Membership = Me['workspaces'][number]

/** Who is signed in. Once known, that outlasts a lost connection. */
export const account = new Cell<Me | 'loading' | 'signed-out' | 'unreachable'>('loading')

const none: Membership[] = []

export function useMemberships(): Membership[] {
  const me = useCell(account)
  return typeof me === 'object' ? me.workspaces : none
}

let asked = 0
let heard = 0

export async function refreshAccount(): Promise<void> {
  const [turn, key] = [++asked, ownKey()]
  const me = await request<Me>('GET', '/api/me')
  if (turn < heard) return
  heard = turn
  if (!isRefusal(me)) {
    // Two tabs that open at once may each draw a key, and only one of them is accepted.
    keepKey(key)
    if (!equalityDeep(me, account.get())) account.set(me)
  } else if (me.code === 'unauthenticated') account.set('signed-out')
  else if (account.get() === 'loading') account.set('unreachable')
}

/** Reads the account again if it knows the Workspace by another name. */
export function hearName({ id, name }: Pick<Membership, 'id' | 'name'>): void {
  const me = account.get()
  if (typeof me === 'object' && me.workspaces.some((each) => each.id === id && each.name !== name))
    void refreshAccount()
}

/** Asks for a change to a name that the account holds. */
export async function changeAccount(method: string, path: string, body: object): Promise<Refusal | true> {
  const answer = await request(method, path, body)
  if (isRefusal(answer)) return answer
  await refreshAccount()
  return true
}
