// Checks that each app's imports run one way: down its layers, and in no circle among the folders of a layer.
import { readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { root } from './setup.js'

/** Each app's layers, from the lowest. The files directly in `src`, which start the app, are `.` and come last. */
const layersOf = {
  runner: ['platform', 'core', 'services', 'kinds', 'entries'],
  sync: ['platform', 'core', 'api', 'entries', '.', 'testing'],
  cli: ['platform', 'services', 'commands', 'entries'],
  web: ['ui', 'data', 'widgets', 'kinds', 'features', 'app'],
}

/**
 * A folder of a layer, with all that is below it. A layer's own files count as one more.
 * @param {string} path
 */
const folderOf = (path) => dirname(path).split('/').slice(0, 2).join('/')

/**
 * For each folder, the others that it imports, each with one such import as an example.
 * @param {string} src
 */
function importsIn(src) {
  /** @type {Map<string, Map<string, string>>} */
  const imports = new Map()
  for (const file of readdirSync(src, { recursive: true, encoding: 'utf8' })) {
    if (!/(?<!\.test)\.tsx?$/.test(file)) continue
    const others = imports.get(folderOf(file)) ?? new Map()
    imports.set(folderOf(file), others)
    for (const [, written = ''] of readFileSync(join(src, file), 'utf8').matchAll(
      /(?:from |import\(? ?)'(\.[^']+)'/g,
    )) {
      const target = join(dirname(file), written)
      if (!target.startsWith('..') && folderOf(target) !== folderOf(file))
        others.set(folderOf(target), `${file} imports ${target}`)
    }
  }
  return imports
}

/**
 * @param {string} app
 * @param {string[]} layers
 */
function faultsOf(app, layers) {
  const imports = importsIn(join(root, 'apps', app, 'src'))
  /** @param {string} folder */
  const heightOf = (folder) => [...layers, '.'].indexOf(folder.split('/')[0] ?? '')
  /** @type {string[]} */
  const faults = []
  const finished = new Set()

  /**
   * @param {string} folder
   * @param {[folder: string, example: string][]} trail
   */
  function visit(folder, trail) {
    const start = trail.findIndex(([each]) => each === folder)
    const circle = trail.slice(start).map(([, example]) => example)
    if (start >= 0) faults.push(`These folders import each other: ${circle.join('; ')}`)
    if (start >= 0 || finished.has(folder)) return
    if (heightOf(folder) < 0) faults.push(`${folder} is in none of the layers ${layers.join(', ')}`)
    for (const [other, example] of imports.get(folder) ?? []) {
      if (heightOf(other) > heightOf(folder)) faults.push(`${example}, which is in a higher layer`)
      else visit(other, [...trail, [folder, example]])
    }
    finished.add(folder)
  }

  for (const folder of imports.keys()) visit(folder, [])
  return faults.map((fault) => `apps/${app}: ${fault}.`)
}

for (const fault of Object.entries(layersOf).flatMap(([app, layers]) => faultsOf(app, layers))) {
  console.error(fault)
  process.exitCode = 1
}
