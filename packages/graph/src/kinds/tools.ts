import { z } from 'zod'
import { checkoutSettings, type KindDefinition, plainText, projectPath } from './definition.ts'

export const toolKinds = {
  code: {
    title: 'Code',
    family: 'tool',
    size: { w: 820, h: 520 },
    config: z.object({ path: projectPath, ...checkoutSettings }),
  },
  database: {
    title: 'Database',
    family: 'tool',
    size: { w: 820, h: 520 },
    // A server's URL holds a password, so it is a secret on the runner and never a setting.
    config: z.object({
      engine: z.enum(['sqlite', 'postgres', 'mysql']),
      path: projectPath.optional(),
      ...checkoutSettings,
    }),
  },
  git: {
    title: 'Git',
    family: 'tool',
    size: { w: 820, h: 520 },
    config: z.object({ path: projectPath.optional(), ...checkoutSettings }),
  },
  docker: {
    title: 'Docker',
    family: 'tool',
    size: { w: 760, h: 480 },
    config: z.object({ socket: plainText(4096).min(1).optional(), ...checkoutSettings }),
  },
  browser: {
    title: 'Browser',
    family: 'tool',
    size: { w: 900, h: 620 },
    config: z.object({ url: plainText(8192).optional(), ...checkoutSettings }),
  },
} as const satisfies Record<string, KindDefinition>
