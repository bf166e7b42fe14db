// The bodies of the HTTP routes that the page uses.
import type { Role } from '@wireroom/rules'

/** `GET /api/me` */
export interface Me {
  person: { id: string; name: string }
  workspaces: { id: string; name: string; role: Role; epoch: string }[]
}

/** `GET /api/invites/:code`, which needs no token. */
export interface InvitePreview {
  workspace: string
  role: Role
  invitedBy: string
}

/** What a person shares through Yjs awareness. Sync overwrites `user`, so that nobody can pose as another. */
export interface Presence {
  user: { id: string; name: string; color: string }
  /** In Canvas units. */
  pointer?: { x: number; y: number }
  selection?: string[]
  /** The Node that the person is working inside. */
  inside?: string
}
