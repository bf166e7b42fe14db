import { hash } from 'node:crypto'

/** Stores, tool names and the marks on running processes hold these, so the algorithm and each encoding must stay. */
export const digestBytesOf = (content: string | Buffer): Buffer => hash('sha256', content, 'buffer')

export const digestOf = (content: string | Buffer, encoding: 'base64url' | 'hex' = 'base64url'): string =>
  digestBytesOf(content).toString(encoding)
