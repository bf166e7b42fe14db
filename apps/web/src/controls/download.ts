/** Saves text among the person's downloads. */
export function download(fileName: string, text: string): void {
  const link = document.createElement('a')
  link.href = URL.createObjectURL(new Blob([text]))
  link.download = fileName
  link.click()
  // The browser may begin to read it only once the person has chosen a folder.
  setTimeout(URL.revokeObjectURL, 60_000, link.href)
}
