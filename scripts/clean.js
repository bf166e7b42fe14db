// Turbo restores a cached build over whatever is there, so without this a package would carry stale files.
import { readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { root } from './setup.js'

for (const app of readdirSync(join(root, 'apps'))) {
  rmSync(join(root, 'apps', app, 'dist'), { recursive: true, force: true })
}
