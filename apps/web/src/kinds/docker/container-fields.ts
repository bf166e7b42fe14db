// A new container's fields, as people type them. Each gives undefined for text that it cannot read.

/** `8080:80, 5432` */
export function parsePorts(text: string): { host: number; container: number }[] | undefined {
  const words = text.split(/[\s,]+/).filter(Boolean)
  if (!words.every((word) => /^\d+(:\d+)?$/.test(word))) return undefined
  return words.map((word) => {
    const [host, container = host] = word.split(':')
    return { host: Number(host), container: Number(container) }
  })
}

/** One `NAME=value` on each line. */
export function parseEnvironment(text: string): Record<string, string> | undefined {
  const lines = text.split('\n').filter((line) => line.trim())
  const pairs = lines.map((line) => /^\s*([^=\s]+)=(.*)/.exec(line)?.slice(1) ?? [])
  return pairs.every(({ length }) => length === 2) ? Object.fromEntries(pairs) : undefined
}
