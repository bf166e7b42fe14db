import type { z } from 'zod'
import { coreKinds } from './core.ts'
import type { KindDefinition } from './definition.ts'
import { toolKinds } from './tools.ts'

const definitions = { ...coreKinds, ...toolKinds }

export type Kind = keyof typeof definitions
export type ToolKind = keyof typeof toolKinds
export type Config<K extends Kind> = z.infer<(typeof definitions)[K]['config']>

export const kinds: Record<Kind, KindDefinition> = definitions
export const kindNames = Object.keys(definitions) as Kind[]

export function isKind(name: string): name is Kind {
  return Object.hasOwn(definitions, name)
}
