import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

const manifest = JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8'))

/**
 * How a Node app is bundled into its `dist`. Only the root package's dependencies stay outside the bundle,
 * so they are all that a user's install has to fetch.
 * @param {string} app The app's folder.
 * @returns {import('esbuild').BuildOptions}
 */
export const bundleOptions = (app) => ({
  absWorkingDir: app,
  // Workers and helper programs, which are started by path, each have a file in `src/entries`.
  entryPoints: ['src/main.ts', ...(existsSync(join(app, 'src/entries')) ? ['src/entries/*.ts'] : [])],
  entryNames: '[name]',
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  // dockerode loads `ssh2`, which names `__dirname`, and native add-ons that it works without.
  external: [...Object.keys(manifest.dependencies), '*.node'],
  define: { __dirname: 'import.meta.dirname' },
  // CommonJS dependencies such as `ws` call `require`, which an ES module lacks.
  banner: {
    js: "import { createRequire as bundleRequire } from 'node:module'; const require = bundleRequire(import.meta.url);",
  },
})
