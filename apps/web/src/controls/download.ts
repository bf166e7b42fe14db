/** Saves what an address of this site answers among the person's downloads. */
export function downloadFrom(href: string, fileName: string): void {
  Object.assign(document.createElement('a'), { href, download: fileName }).click()
}

/** Saves text among the person's downloads. */
export function download(fileName: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text]))
  downloadFrom(href, fileName)
  // The browser may begin to read it only once the person has chosen a folder.
  setTimeout(URL.revokeObjectURL, 60_000, href)
}
