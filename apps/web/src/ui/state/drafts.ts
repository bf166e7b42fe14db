// What a person has typed and not yet sent. All of a browser's tabs share it, and it lasts until they sign out.

const prefix = 'wireroom.drafts.v1/'
/** Where the first release kept drafts, in each tab's session storage. */
const tabPrefix = 'wireroom.draft.'

/** The drafts that a full storage refused. They last as long as the page. */
const overflow = new Map<string, string>()
const listeners = new Set<() => void>()

export function readDraft(key: string): string | undefined {
  return overflow.get(key) ?? localStorage.getItem(prefix + key) ?? undefined
}

/** Undefined discards the draft. */
export function writeDraft(key: string, text: string | undefined): void {
  overflow.delete(key)
  if (text === undefined) localStorage.removeItem(prefix + key)
  else {
    try {
      localStorage.setItem(prefix + key, text)
    } catch {
      overflow.set(key, text)
    }
  }
  for (const listener of [...listeners]) listener()
}

export function draftKeys(startingWith: string): string[] {
  const stored = Object.keys(localStorage).flatMap((name) =>
    name.startsWith(prefix) ? name.slice(prefix.length) : [],
  )
  return [...new Set([...stored, ...overflow.keys()])].filter((key) => key.startsWith(startingWith)).sort()
}

/** Hears of changes in this tab and in the others. */
export function watchDrafts(listener: () => void): () => void {
  listeners.add(listener)
  addEventListener('storage', listener)
  return () => {
    listeners.delete(listener)
    removeEventListener('storage', listener)
  }
}

/** Takes over the drafts that this tab held before an upgrade. */
export function adoptTabDrafts(keyOf: (name: string) => string): void {
  for (const [name, text] of Object.entries<string>(sessionStorage)) {
    if (!name.startsWith(tabPrefix)) continue
    if (text) writeDraft(keyOf(name.slice(tabPrefix.length)), text)
    sessionStorage.removeItem(name)
  }
}

export function clearDrafts(): void {
  for (const key of draftKeys('')) writeDraft(key, undefined)
}
