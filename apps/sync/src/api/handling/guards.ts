// Who is calling, and whether they may. Loopback is never proof of either.
import { hasRole, isRefusal, type Refusal, type Role, refuse } from '@wireroom/rules'
import type { Context, MiddlewareHandler } from 'hono'
import { createMiddleware } from 'hono/factory'
import { rightsOf } from '../../core/identity/members.ts'
import { type RunnerIdentity, runnerOfToken } from '../../core/identity/runners.ts'
import { type Bearer, personOfToken } from '../../core/identity/tokens.ts'
import type { Visitor } from '../../core/sockets/client.ts'
import { halvesOf, personOfBrowser } from './browser-token.ts'
import { respond } from './respond.ts'
import type { Services } from './services.ts'

const unknown = refuse('unauthenticated', 'Sign in, or send a valid token as "Authorization: Bearer TOKEN".')
const runnersLink = refuse('forbidden', "A runner's token opens only its link and its own Canvas.")

/** Whom a guard lets in, for the reference. A role admits the wider ones too. */
export type Admits = Role | 'person' | 'runner' | 'viewer or runner'

export interface Admitted<Who> {
  who: Who
  /** Asks the guard again. */
  identify(): Promise<Who | Refusal>
}

const bearerOf = (c: Context) => c.req.header('authorization')?.match(/^bearer +(\S+)$/i)?.[1]

type Guard<Who> = MiddlewareHandler<{ Variables: Admitted<Who> }> & { admits: Admits }

interface Guards {
  person: Guard<Bearer>
  member(needed: Role): Guard<Visitor>
  memberOrRunner: Guard<Visitor | RunnerIdentity>
  runner: Guard<RunnerIdentity>
}

export function createGuards({ database: { sql }, site, rateLimits }: Services): Guards {
  function tokenOf(c: Context): string | undefined {
    // A URL ends up in logs, so it may carry a token only where a client cannot send a header.
    const inUrl = c.env?.upgrade ? c.req.query('token') : undefined
    return bearerOf(c) ?? inUrl
  }

  async function runnerOf(c: Context): Promise<RunnerIdentity | undefined> {
    const token = bearerOf(c)
    return token === undefined ? undefined : runnerOfToken(sql, token)
  }

  async function profileOf(c: Context): Promise<Bearer | Refusal> {
    const token = tokenOf(c)
    const profile = await (token === undefined ? personOfBrowser(c, sql, site) : personOfToken(sql, token))
    return profile ?? ((await runnerOf(c)) ? runnersLink : unknown)
  }

  /** A Workspace that does not exist is refused like one that the person is not in. */
  async function visitorOf(c: Context, needed: Role): Promise<Visitor | Refusal> {
    const profile = await profileOf(c)
    if (isRefusal(profile)) return profile
    const workspace = c.req.param('workspace') ?? ''
    const rights = await rightsOf(sql, workspace, profile.id)
    if (!rights) return refuse('forbidden', 'You are not a member of this Workspace. Ask for an invitation.')
    if (!hasRole(rights.role, needed)) return refuse('forbidden', `Only an ${needed} can do that.`)
    return { type: 'person', ...profile, ...rights, workspace }
  }

  /** Middleware that refuses, or else gives the route its caller as `c.var.who`. */
  function admit<Who>(admits: Admits, identify: (c: Context) => Promise<Who | Refusal>) {
    const guard = createMiddleware<{ Variables: Admitted<Who> }>(async (c, next) => {
      let who = await identify(c)
      // A body can take minutes to arrive, and the caller may have lost the role by then.
      if (!isRefusal(who) && c.req.method !== 'GET') who = await c.req.arrayBuffer().then(() => identify(c))
      const isWrong = who === unknown && (tokenOf(c) || halvesOf(c, site))
      if (isWrong) return (await rateLimits.fail(c, 'token')) ?? respond(c, who)
      if (isRefusal(who)) return respond(c, who)
      c.set('who', who)
      c.set('identify', () => identify(c))
      await next()
    })
    return Object.assign(guard, { admits })
  }

  return {
    person: admit('person', profileOf),
    member: (needed: Role) => admit(needed, (c) => visitorOf(c, needed)),
    memberOrRunner: admit<Visitor | RunnerIdentity>('viewer or runner', async (c) => {
      const runner = await runnerOf(c)
      return runner && runner.workspace === c.req.param('workspace') ? runner : visitorOf(c, 'viewer')
    }),
    runner: admit('runner', async (c) => {
      const runner = await runnerOf(c)
      if (runner) return runner
      return isRefusal(await profileOf(c))
        ? unknown
        : refuse('forbidden', "That takes a runner's token, and this is a person's.")
    }),
  }
}
