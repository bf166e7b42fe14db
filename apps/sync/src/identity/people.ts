// People, and the tokens and one-time codes that prove who they are.
import { randomId } from '@wireroom/graph'
import type { Me, SignedIn } from '@wireroom/protocol'
import { type Refusal, refuse } from '@wireroom/rules'
import { instant, type Sql } from '../store/database.ts'
import { hashOf, newSecret } from './secrets.ts'

export type Profile = Me['person']

/** Each carries white text, and none is the amber that means "needs you". */
const colors = ['#3e63dd', '#d6409f', '#218358', '#8e4ec6', '#107d98', '#ce2c31', '#5c7c2f', '#7d5e54']
const signInSeconds = 86_400

/** Does nothing if the person exists. */
export async function addPerson(sql: Sql, id: string, name: string): Promise<void> {
  const [people] = await sql<{ count: number }>`select count(*) as count from people`
  const color = colors[(people?.count ?? 0) % colors.length] ?? ''
  await sql`insert into people (id, name, color) values (${id}, ${name}, ${color}) on conflict do nothing`
}

export async function renamePerson(sql: Sql, id: string, name: string): Promise<void> {
  await sql`update people set name = ${name} where id = ${id}`
}

export async function issueToken(sql: Sql, person: string, label: string): Promise<string> {
  const { secret, hash } = newSecret('token')
  await sql`
    insert into tokens (id, hash, person, label, created_at)
    values (${randomId()}, ${hash}, ${person}, ${label}, ${instant()})`
  return secret
}

export async function personOfToken(sql: Sql, token: string): Promise<Profile | undefined> {
  const [person] = await sql<Profile>`
    select people.id, name, color from tokens join people on people.id = person where hash = ${hashOf(token)}`
  return person
}

export async function issueSignInCode(sql: Sql, person: string, workspace: string): Promise<string> {
  const { secret, hash } = newSecret('signin')
  await sql`delete from sign_in_codes where expires_at <= ${instant()}`
  await sql`
    insert into sign_in_codes (hash, workspace, person, expires_at)
    values (${hash}, ${workspace}, ${person}, ${instant(signInSeconds)})`
  return secret
}

/** Call inside a transaction. */
export async function signIn(sql: Sql, code: string): Promise<SignedIn | Refusal> {
  const [used] = await sql<{ person: string; workspace: string }>`
    delete from sign_in_codes where hash = ${hashOf(code)} and expires_at > ${instant()}
    returning person, workspace`
  if (used) return { token: await issueToken(sql, used.person, 'Sign-in link'), workspace: used.workspace }
  return refuse('unauthenticated', 'This sign-in link is used or expired. Run "wireroom open" for a new one.')
}
