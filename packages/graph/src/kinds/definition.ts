import { z } from 'zod'

export interface KindDefinition {
  title: string
  /** A core Node is open to every agent that reaches it. A tool Node is closed without a connector. */
  family: 'core' | 'tool'
  size: { w: number; h: number }
  config: z.ZodObject
  /** Settings that only give a new Node its first content, and are not kept in its configuration. */
  seed?: z.ZodObject
  /** Settings stored with their author, because what an agent set stays bound by that agent's access. */
  authored?: readonly string[]
}

/** As every other replica will read it: half a surrogate pair does not survive UTF-8. */
export const wellFormed = (text: string): string => text.replace(/\p{Cs}/gu, '\uFFFD')

/** Text that may become an argument or a path, where a NUL byte would end it early. */
export const plainText = (max: number): z.ZodString =>
  z
    .string()
    .max(max)
    .refine((text) => !text.includes('\0'), 'must not hold a NUL character')
    .overwrite(wellFormed)

/** Relative to the project folder. */
export const projectPath = plainText(4096).min(1)

export const worktreeName = z
  .string()
  .max(64)
  .regex(/^[A-Za-z0-9][\w.-]*$/, 'use letters, digits, ".", "_" and "-", starting with a letter or digit')
