// A person's own tokens, and their way in from another device.
import { closeCodes, nameRequest, type SignInLink, type TokenState } from '@wireroom/protocol'
import { refuse } from '@wireroom/rules'
import { Hono } from 'hono'
import { deleteCookie } from 'hono/cookie'
import { z } from 'zod'
import { workspacesOf } from '../identity/members.ts'
import { issueOwnSignInCode } from '../identity/people.ts'
import { addToken, type Bearer, revokeToken, tokensOf } from '../identity/tokens.ts'
import type { Services } from '../services.ts'
import { createGuards } from './guards.ts'
import { respond, respondTo } from './respond.ts'

export function tokenRoutes(services: Services) {
  const { database, site, sockets } = services
  const { person } = createGuards(services)

  async function list({ id, credential }: Bearer): Promise<TokenState[]> {
    return (await tokensOf(database.sql, id)).map((token) => ({ ...token, current: token.id === credential }))
  }

  async function revoke({ id }: Bearer, token: string) {
    const refusal = await revokeToken(database.sql, id, token)
    if (refusal) return refusal
    for (const workspace of await workspacesOf(database.sql, id)) {
      sockets.dismiss(workspace.id, token, closeCodes.unauthenticated, 'This token was revoked.')
    }
  }

  async function makeLink(who: Bearer, asked: string | undefined) {
    const own = await workspacesOf(database.sql, who.id)
    const workspace = own.find(({ id }) => asked === undefined || id === asked)
    if (!workspace) return refuse('forbidden', 'You are not a member of that Workspace.')
    const { code, expiresAt } = await database.transaction((sql) =>
      issueOwnSignInCode(sql, who, workspace.id),
    )
    return { url: `${site.url}/signin#${code}`, expiresAt } satisfies SignInLink
  }

  return new Hono()
    .get('/me/tokens', person, async (c) => respond(c, { tokens: await list(c.var.who) }))
    .post('/me/tokens', person, (c) =>
      respondTo(c, nameRequest, ({ name }) => addToken(database.sql, c.var.who.id, name)),
    )
    .delete('/me/tokens/:token', person, async (c) =>
      respond(c, await revoke(c.var.who, c.req.param('token'))),
    )
    .post('/me/signin-links', person, (c) =>
      respondTo(c, z.object({ workspace: z.string().optional() }), ({ workspace }) =>
        makeLink(c.var.who, workspace),
      ),
    )
    .post('/signout', person, async (c) => {
      await revoke(c.var.who, c.var.who.credential)
      deleteCookie(c, site.cookie)
      return respond(c, {})
    })
}
