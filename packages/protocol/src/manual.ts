// How the manual is ordered and divided, alike for the page and for agents. Each searches it in its own way.

export interface ManualSection {
  heading: string
  /** With its heading's line. */
  markdown: string
}

/** The files of `docs/`, in the order in which `index.md` links to them. Any others come last. */
export function inReadingOrder(files: Record<string, string>): [file: string, markdown: string][] {
  const linked = [...(files['index.md'] ?? '').matchAll(/\]\(([\w-]+\.md)/g)].map(([, file]) => file)
  const place = (file: string) => (linked.includes(file) ? linked.indexOf(file) : linked.length)
  return Object.entries(files).sort(([a], [b]) => place(a) - place(b))
}

/** A comment in a block of code is no heading. */
export function sectionsOf(markdown: string): ManualSection[] {
  const sections: ManualSection[] = []
  let fenced = false
  for (const line of markdown.split(/\r?\n/)) {
    if (line.startsWith('```')) fenced = !fenced
    const heading = fenced ? undefined : /^#+ (.*)/.exec(line)?.[1]
    const last = sections.at(-1)
    if (heading !== undefined) sections.push({ heading: heading.trim(), markdown: line })
    else if (last) last.markdown += `\n${line}`
  }
  return sections
}
