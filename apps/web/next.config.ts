import { join } from 'node:path'
import type { NextConfig } from 'next'

export default {
  output: 'export',
  distDir: 'dist',
  turbopack: { root: join(process.cwd(), '../..') },
  // `npm run check` runs the type checker, so that a start does not wait for it.
  typescript: { ignoreBuildErrors: true },
} satisfies NextConfig
