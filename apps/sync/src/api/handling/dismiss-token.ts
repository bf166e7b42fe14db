import { closeCodes } from '@wireroom/protocol'
import { workspacesOf } from '../../core/identity/members.ts'
import type { Services } from './services.ts'

/** Follows a token's removal from the database: closes the sockets that its person opened with it. */
export async function dismissToken(
  { database, sockets }: Services,
  person: string,
  token: string,
): Promise<void> {
  for (const workspace of await workspacesOf(database.sql, person)) {
    sockets.dismiss(workspace.id, token, closeCodes.unauthenticated, 'This token was revoked.')
  }
}
