import { tell } from '../failure.ts'

/** What `wireroom up --json` prints. */
export interface Announcement {
  url: string
  signInUrl: string
  token?: string
  workspace: string
}

export interface AnnounceOptions {
  json?: boolean
  open: boolean
}

export async function announce(announcement: Announcement, options: AnnounceOptions): Promise<void> {
  const { url, signInUrl, workspace } = announcement
  const forPeople = `Wireroom is at ${url}/?w=${workspace}\nSign in with this link, which works once:\n\n  ${signInUrl}\n`
  console.log(options.json ? JSON.stringify(announcement) : forPeople)
  if (!options.open) return
  const { default: open } = await import('open')
  await open(signInUrl).catch(() => tell('No browser could be opened, so open the link yourself.'))
}
