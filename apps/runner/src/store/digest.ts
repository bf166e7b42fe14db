import { hash } from 'node:crypto'

/** Stores hold these for tokens, batch keys and notes, so neither the algorithm nor the encoding may change. */
export const digestOf = (content: string | Buffer) => hash('sha256', content, 'base64url')
