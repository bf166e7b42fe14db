// Photographs the page's scenes in both themes and at both widths, and reports what axe, the console and
// `support/flaws.ts` find. Build first, and install the agent CLIs as `npm test` does.
// Usage: npx tsx e2e/gallery.ts [--out FOLDER] [--no-axe] [SCENE...]
import { mkdirSync } from 'node:fs'
import { parseArgs } from 'node:util'
import { chromium } from '@playwright/test'
import { startProject } from './gallery/project.ts'
import { scenes } from './gallery/scenes.ts'
import { Studio } from './gallery/studio.ts'
import { wholeChromium } from './support/chromium.ts'

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { out: { type: 'string', default: 'test-results/gallery' }, 'no-axe': { type: 'boolean' } },
})
const names = Object.keys(scenes)
const unknown = positionals.find((name) => !names.includes(name))
if (unknown) throw new Error(`There is no scene "${unknown}". Choose from: ${names.join(', ')}.`)

mkdirSync(values.out, { recursive: true })
const rig = await startProject()
const browser = await chromium.launch(wholeChromium)
try {
  const studio = await Studio.open(browser, rig, { folder: values.out, axe: !values['no-axe'] })
  for (const [name, scene] of Object.entries(scenes))
    if (positionals.length === 0 || positionals.includes(name)) await studio.stage(name, scene)
  console.log(`${studio.faults.size} faults. The pictures are in ${values.out}.`)
  process.exitCode = studio.faults.size > 0 ? 1 : 0
} finally {
  await browser.close()
  await rig.dispose()
}
