import { tell } from '../platform/failure.ts'

/** What `wireroom up --json` and `wireroom sync --json` print. */
export interface Announcement {
  url: string
  signInUrl?: string
  token?: string
  workspace: string
  /** For a person, and no part of the JSON. */
  hint?: string
}

export interface AnnounceOptions {
  json?: boolean
  open: boolean
  /** Makes no sign-in link, as befits output that is kept. */
  quiet?: boolean
}

export async function announce(
  { hint, ...announcement }: Announcement,
  options: AnnounceOptions,
): Promise<void> {
  if (hint) tell(hint)
  const { url, signInUrl, workspace } = announcement
  const signIn = signInUrl
    ? `Sign in with this link, which works once:\n\n  ${signInUrl}\n`
    : '"wireroom open" makes a sign-in link.'
  const forPeople = `Wireroom is at ${url}/?w=${workspace}\n${signIn}`
  console.log(options.json ? JSON.stringify(announcement) : forPeople)
  if (!options.open || !signInUrl) return
  const { default: open } = await import('open')
  await open(signInUrl).catch(() => tell('No browser could be opened, so open the link yourself.'))
}
