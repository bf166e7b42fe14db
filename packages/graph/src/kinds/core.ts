import { z } from 'zod'
import { limits } from '../limits.ts'
import {
  checkoutSettings,
  commonSettings,
  confinementSettings,
  type KindDefinition,
  plainText,
  projectPath,
  wellFormed,
} from './definition.ts'

export const providers = ['claude', 'codex', 'gemini', 'opencode', 'custom', 'external'] as const
export type Provider = (typeof providers)[number]

export const noteColors = ['yellow', 'green', 'blue', 'pink', 'purple', 'orange', 'gray'] as const

/** The page's editor counts a line break as one character, so a note holds no carriage return. */
export const noteText = z
  .string()
  .max(limits.note)
  .overwrite((text) => wellFormed(text).replace(/\r\n?/g, '\n'))

export const coreKinds = {
  agent: {
    title: 'Coding Agent',
    family: 'core',
    size: { w: 760, h: 520 },
    config: z.object({
      provider: z.enum(providers).default('claude'),
      role: plainText(limits.message).default(''),
      allowEditing: z.boolean().default(false),
      holdMessages: z.boolean().default(false),
      model: plainText(200).min(1).optional(),
      permissionMode: plainText(200).min(1).optional(),
      command: plainText(4096).min(1).optional(),
      args: z.array(plainText(limits.message)).max(200).optional(),
      ...confinementSettings,
    }),
  },
  spec: {
    title: 'Specification',
    family: 'core',
    size: { w: 480, h: 520 },
    config: z.object({ path: projectPath.optional(), ...checkoutSettings }),
    seed: z.object({ body: z.string().max(limits.editableFileBytes).optional() }),
    authored: ['path'],
  },
  note: {
    title: 'Sticky Note',
    family: 'core',
    size: { w: 320, h: 260 },
    // Any colour name is kept. The page draws one that it does not know as yellow.
    config: z.object({ color: z.string().max(32).default('yellow'), ...commonSettings }),
    seed: z.object({ text: noteText.optional() }),
  },
  terminal: {
    title: 'Terminal',
    family: 'core',
    size: { w: 680, h: 400 },
    config: z.object({
      shell: plainText(4096).min(1).optional(),
      cwd: projectPath.optional(),
      ...confinementSettings,
    }),
  },
  file: {
    title: 'File',
    family: 'core',
    size: { w: 560, h: 420 },
    config: z.object({ path: projectPath, ...checkoutSettings }),
    authored: ['path'],
  },
  schedule: {
    title: 'Schedule',
    family: 'core',
    size: { w: 380, h: 460 },
    config: z.object({
      payload: plainText(limits.message).default(''),
      cron: z.string().max(200).optional(),
      at: z.string().max(64).optional(),
      timeZone: z.string().max(64).default('UTC'),
      paused: z.boolean().default(true),
      freshConversation: z.boolean().default(false),
      ...commonSettings,
    }),
    authored: ['payload', 'cron', 'at', 'timeZone', 'paused', 'freshConversation'],
  },
} as const satisfies Record<string, KindDefinition>
