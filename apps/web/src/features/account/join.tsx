'use client'
import type { InvitePreview, SignedIn } from '@wireroom/protocol'
import { isRefusal, type Refusal } from '@wireroom/rules'
import { type ReactNode, useEffect, useState } from 'react'
import { request, workspacePage } from '../../data/api/request.ts'
import { Button, Field, Form, Input, useAction } from '../../ui/controls/index.ts'
import { Loading, Screen } from '../../widgets/screen/screen.tsx'
import { levelOf, levels } from '../members/roles.ts'
import { useLinkCode } from './use-link-code.ts'

export function Join(): ReactNode {
  const code = useLinkCode()
  const [invite, setInvite] = useState<InvitePreview | Refusal>()
  useEffect(() => {
    if (code !== undefined)
      request<InvitePreview>('GET', `/api/invites/${encodeURIComponent(code)}`).then(setInvite)
  }, [code])

  if (!invite || code === undefined) return <Loading>Opening the invitation</Loading>
  if (isRefusal(invite)) {
    return (
      <Screen title="This invitation cannot be opened">
        <p>
          {invite.code === 'unavailable'
            ? invite.message
            : 'It was used, has expired or is incomplete. Ask for a new one.'}
        </p>
        <a href="/">Already a member? Go to your Canvas</a>
      </Screen>
    )
  }
  const role = levels[levelOf(invite)]
  return (
    <Screen title={`Join ${invite.workspace}`}>
      <p>
        {invite.invitedBy} invited you as {role.noun}. {role.summary}
      </p>
      {invite.signedInAs && (
        <p>
          This browser is signed in as <strong>{invite.signedInAs}</strong>, who will join. If that is not
          you, use a private window.
        </p>
      )}
      <NameForm code={code} known={invite.signedInAs} />
    </Screen>
  )
}

function NameForm({ code, known = '' }: { code: string; known?: string }): ReactNode {
  const [name, setName] = useState(known)
  const { busy, done, problem, run } = useAction()
  const accept = () =>
    run(
      () => request<SignedIn>('POST', '/api/invites/accept', { code, name }),
      ({ workspace }) => location.replace(workspacePage(workspace)),
    )

  return (
    <Form onSubmit={accept}>
      <Field label="Your name" hint="Others see it on your cursor and in the activity log." error={problem}>
        <Input autoFocus autoComplete="name" value={name} onChange={({ target }) => setName(target.value)} />
      </Field>
      <Button type="submit" variant="primary" size="lg" busy={busy || done} disabled={!name.trim()}>
        Join
      </Button>
    </Form>
  )
}
