// Bundles the Node app in the current folder.
import { rmSync } from 'node:fs'
import { build } from 'esbuild'
import { bundleOptions } from './bundle-options.js'

rmSync('dist', { recursive: true, force: true })
await build(bundleOptions(process.cwd()))
