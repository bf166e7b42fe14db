/** Nothing, if it throws: for a file that may be missing, unreadable or of another kind. */
export function attempt<T>(read: () => T): T | undefined {
  try {
    return read()
  } catch {
    return undefined
  }
}
