// The half of this browser's token that is not in its cookie, and that only this origin can read.
import { browserKey } from '@wireroom/protocol'

export const keyItem = 'wireroom.key'

/** It outlasts signing in and out, so that other tabs never hold a key that does not fit the cookie. */
export function ownKey(): string {
  const kept = localStorage.getItem(keyItem)
  if (kept && browserKey.pattern.test(kept)) return kept
  const bytes = crypto.getRandomValues(new Uint8Array(browserKey.bytes))
  return keepKey([...bytes].map((byte) => byte.toString(16).padStart(2, '0')).join(''))
}

export function keepKey(key: string): string {
  localStorage.setItem(keyItem, key)
  return key
}

/** By these, sync tells this browser from another port that was sent a cookie with a whole token in it. */
function visitedWorkspaces(): string[] {
  const asked = new URLSearchParams(location.search).get('w')?.match(/^[\w-]{1,64}$/) ?? []
  const seen = Object.keys(localStorage).flatMap(
    (name) => name.match(/^wireroom\.camera\/([\w-]+)\//)?.[1] ?? [],
  )
  return [...new Set([...asked, ...seen])].slice(0, browserKey.mostVisited)
}

export const keyHeaders = (): Record<string, string> => ({
  [browserKey.header]: ownKey(),
  [browserKey.visitedHeader]: visitedWorkspaces().join(),
})

export const keyProtocols = (): string[] => [browserKey.protocol, browserKey.protocolPrefix + ownKey()]
