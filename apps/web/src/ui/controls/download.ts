/** Saves what a `blob:` address holds among the person's downloads. */
export function downloadFrom(href: string, fileName: string): void {
  Object.assign(document.createElement('a'), { href, download: fileName }).click()
}

/** Saves text or a file among the person's downloads. */
export function download(fileName: string, content: string | Blob): void {
  const href = URL.createObjectURL(new Blob([content]))
  downloadFrom(href, fileName)
  // The browser may begin to read it only once the person has chosen a folder.
  setTimeout(URL.revokeObjectURL, 60_000, href)
}
