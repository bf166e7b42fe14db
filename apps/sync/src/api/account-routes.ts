// Becoming known to the server, and what it knows of the caller.

import {
  acceptInviteRequest,
  closeCodes,
  type Me,
  personName,
  type SignedIn,
  signInRequest,
} from '@wireroom/protocol'
import { isRefusal } from '@wireroom/rules'
import { type Context, Hono } from 'hono'
import { getCookie, setCookie } from 'hono/cookie'
import { createMiddleware } from 'hono/factory'
import { z } from 'zod'
import { acceptInvite, previewInvite } from '../identity/invites.ts'
import { workspacesOf } from '../identity/members.ts'
import { type Profile, renamePerson, signIn } from '../identity/people.ts'
import { describeRights } from '../identity/rights.ts'
import { personOfToken } from '../identity/tokens.ts'
import type { Services } from '../services.ts'
import { does } from './does.ts'
import { createGuards } from './guards.ts'
import { respond } from './respond.ts'

const cookieSeconds = 365 * 86_400

export function accountRoutes(services: Services) {
  const { database, site, sockets, activity, rateLimits } = services
  const { person } = createGuards(services)

  function welcome(c: Context, { token, workspace }: SignedIn): SignedIn {
    const secure = (c.req.header('origin') ?? site.url).startsWith('https:')
    setCookie(c, site.cookie, token, { httpOnly: true, sameSite: 'Lax', secure, maxAge: cookieSeconds })
    return { token, workspace }
  }

  const signedInAs = (c: Context) => personOfToken(database.sql, getCookie(c, site.cookie) ?? '')

  const byLink = createMiddleware(async (c, next) => {
    await next()
    if (c.res.status === 401 || c.res.status === 404) c.res = (await rateLimits.fail(c, 'link')) ?? c.res
  })

  const me = async ({ id, name, color }: Profile): Promise<Me> => ({
    person: { id, name, color },
    workspaces: await workspacesOf(database.sql, id),
  })

  async function accept(c: Context, request: z.output<typeof acceptInviteRequest>) {
    const known = await signedInAs(c)
    const accepted = await database.transaction((sql) => acceptInvite(sql, request, known?.id))
    if (isRefusal(accepted)) return accepted
    const { workspace, joined } = accepted
    if (joined) {
      sockets.rename(joined.person, request.name)
      sockets.dismiss(workspace, joined.person, closeCodes.roleChanged, 'Your role has changed.')
      const deed = { action: 'join', summary: `joined as ${describeRights(joined)}` }
      await activity.record(workspace, { id: joined.person, name: request.name }, [deed])
    }
    return welcome(c, accepted)
  }

  return new Hono()
    .post(
      '/signin',
      byLink,
      does("Spends a sign-in link's code, the part after `#`, and sets the cookie", signInRequest),
      async (c) => {
        const known = await signedInAs(c)
        const signedIn = await database.transaction((sql) => signIn(sql, c.var.input.code, known))
        return respond(c, isRefusal(signedIn) ? signedIn : welcome(c, signedIn))
      },
    )
    .get('/invites/:code', byLink, does('Shows an invitation, and spends nothing'), async (c) => {
      const preview = await previewInvite(database.sql, c.req.param('code'))
      return respond(
        c,
        isRefusal(preview) ? preview : { ...preview, signedInAs: (await signedInAs(c))?.name },
      )
    })
    .post(
      '/invites/accept',
      byLink,
      does('Spends an invitation, and sets the cookie', acceptInviteRequest),
      async (c) => respond(c, await accept(c, c.var.input)),
    )
    .get('/me', person, does('Gives the caller and their Workspaces'), async (c) =>
      respond(c, await me(c.var.who)),
    )
    .patch('/me', person, does('Renames the caller', z.object({ name: personName })), async (c) => {
      const { name } = c.var.input
      await renamePerson(database.sql, c.var.who.id, name)
      sockets.rename(c.var.who.id, name)
      return respond(c, await me({ ...c.var.who, name }))
    })
}
