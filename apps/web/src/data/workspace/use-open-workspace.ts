import { type Me, socketPaths } from '@wireroom/protocol'
import { hasRole, refuse } from '@wireroom/rules'
import { useEffect, useMemo, useState } from 'react'
import { toastRefusal } from '../../ui/controls/overlays/toast.ts'
import { adoptTabDrafts } from '../../ui/state/drafts.ts'
import { type Membership, refreshAccount } from '../api/account.ts'
import { Live } from '../live/live.ts'
import { socketUrl } from '../live/socket-url.ts'
import { createEdit } from './edit.ts'
import { GrantSender } from './grants.ts'
import { Replica, type ReplicaOptions } from './replica.ts'
import { draftKey } from './use-kept-draft.ts'
import type { Workspace } from './workspace.ts'

/** Holds a Workspace's two sockets open. Mount it anew when the person's role changes. */
export function useOpenWorkspace(person: Me['person'], membership: Membership): Workspace | undefined {
  const { id, name, role, machineAccess } = membership
  const canEdit = hasRole(role, 'editor')
  // After a restore, the person is told that this copy is out of date before it is replaced.
  const [epoch] = useState(membership.epoch)
  const [sockets, setSockets] = useState<ReturnType<typeof connect>>()

  const [opening, setOpening] = useState(0)

  useEffect(() => {
    const onOutdated = () => refreshAccount().then(() => setOpening(opening + 1))
    const opened = connect({ workspace: id, epoch, role, onOutdated })
    setSockets(opened)
    return opened.close
  }, [id, epoch, role, opening])

  useEffect(() => adoptTabDrafts((name) => draftKey(person.id, id, name)), [person.id, id])

  const me = useMemo<Workspace['me']>(
    () => ({ type: 'person', id: person.id, name: person.name, color: person.color, role, machineAccess }),
    [person.id, person.name, person.color, role, machineAccess],
  )
  // Sync fills in who this is. Sending it again is what shows others a new name.
  useEffect(
    () =>
      sockets?.replica.awareness.setLocalStateField('user', { id: me.id, name: me.name, color: me.color }),
    [sockets, me],
  )

  return useMemo(() => {
    if (!sockets) return undefined
    const { replica, live, grants } = sockets
    const { doc, graph, awareness, history } = replica
    return {
      id,
      name,
      me,
      canEdit,
      doc,
      graph,
      awareness,
      history,
      replica,
      live,
      edit: createEdit(replica, live, grants, me),
      applyUngranted: (changes, gesture) => grants.during([], () => history.apply(changes, gesture)),
    }
  }, [sockets, id, name, me, canEdit])
}

function connect(options: Omit<ReplicaOptions, 'checkAccess' | 'onPastLimit'>): {
  replica: Replica
  live: Live
  grants: GrantSender
  close: () => void
} {
  const { workspace } = options
  const replica = new Replica({
    ...options,
    checkAccess: refreshAccount,
    onPastLimit: (reason) =>
      toastRefusal(refuse('too_large', `${reason} Your edits are saved once you undo or delete the excess.`)),
  })
  const live = new Live(socketUrl(socketPaths.live(workspace)), () => replica.saves.saved())

  // Only the document socket has a heartbeat, so it speaks for both.
  replica.saves.state.subscribe(() => {
    const state = replica.saves.state.get()
    if (state === 'offline') live.redial()
    else live.retryNow()
  })
  // The network changed, but a server on loopback may still be there: only dialling tells.
  const redial = () => replica.redial()
  addEventListener('offline', redial)

  function close() {
    removeEventListener('offline', redial)
    live.close()
    replica.close()
  }
  return { replica, live, grants: new GrantSender(workspace, replica), close }
}
