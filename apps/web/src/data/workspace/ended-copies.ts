// A browser keeps a copy of a Canvas only while its person may edit that Canvas.
import type { Me } from '@wireroom/protocol'
import { hasRole } from '@wireroom/rules'
import { account, refreshAccount } from '../api/account.ts'
import { type Copy, isCurrent, keptCopies, predatesRestore } from './copies.ts'
import type { LostEdit } from './lost-edits.ts'

let removals: Promise<unknown> = Promise.resolve()

/** A page waits for this before it opens a copy, or it could send the edits of one that is about to go. */
export const removalsDone = (): Promise<unknown> => removals

export function endCopy(copy: Copy, why: LostEdit['why']): void {
  inTurn(() => remove(copy, why))
}

/** Removes the copies that this account may no longer edit. One that a restore left behind is the person's to discard. */
export function removeEndedCopies(me: Me | 'signed-out'): void {
  const memberships = me === 'signed-out' ? [] : me.workspaces
  const viewed = memberships.filter(({ role }) => !hasRole(role, 'editor'))
  inTurn(async () => {
    for (const copy of await keptCopies()) {
      if (isCurrent(copy, viewed)) await remove(copy, 'viewer')
      else if (!isCurrent(copy, memberships) && (await predatesRestore(copy)) === false) {
        // Another tab may have been signing in, or joining, just then.
        await refreshAccount()
        if (account.get() === me) await remove(copy, 'no-access')
      }
    }
  })
}

function inTurn(work: () => Promise<void>): void {
  // What fails is tried again when the page is next opened.
  removals = removals.then(work).catch(() => {})
}

// Yjs is no part of the screens that come before a Canvas.
const remove = async (copy: Copy, why: LostEdit['why']) =>
  (await import('./remove-copy.ts')).removeCopy(copy, why)
