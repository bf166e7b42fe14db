// Breaks the rules on purpose, one line at a time and in a temporary copy, and fails unless the tests notice
// every time. `npm run mutate -- WORD` tries only the mutations with that word in their name.
import { spawnSync } from 'node:child_process'
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { mutations } from './mutations.js'

const root = fileURLToPath(new URL('..', import.meta.url))
const copy = mkdtempSync(join(tmpdir(), 'wireroom-mutate-'))
process.on('exit', () => rmSync(copy, { recursive: true, force: true }))

mkdirSync(join(copy, 'node_modules/@wireroom'), { recursive: true })
for (const name of readdirSync(join(root, 'node_modules'))) {
  if (name !== '@wireroom') symlinkSync(join(root, 'node_modules', name), join(copy, 'node_modules', name))
}
for (const name of ['graph', 'rules']) {
  cpSync(join(root, 'packages', name), join(copy, 'packages', name), { recursive: true })
  symlinkSync(join(copy, 'packages', name), join(copy, 'node_modules/@wireroom', name))
}

/** How many tests passed and failed. A file that does not even load counts as neither. @param {string[]} files */
function runTests(files) {
  const vitest = join(root, 'node_modules/vitest/vitest.mjs')
  const flags = ['--bail=1', '--reporter=json', '--testTimeout=600000']
  const { stdout } = spawnSync(process.execPath, [vitest, 'run', ...flags, ...files], {
    cwd: copy,
    encoding: 'utf8',
  })
  const report = JSON.parse(stdout)
  return { passed: report.numPassedTests, failed: report.numFailedTests }
}

const chosen = mutations.filter(({ name }) => name.includes(process.argv[2] ?? ''))
const baseline = runTests([...new Set(chosen.map(({ caughtBy }) => caughtBy))])
if (baseline.failed > 0 || baseline.passed === 0) throw new Error('The tests must pass before any mutation.')

let caught = 0
for (const { name, file, from, to, caughtBy } of chosen) {
  const path = join(copy, 'packages', file)
  const source = readFileSync(path, 'utf8')
  if (source.split(from).length !== 2) throw new Error(`"${name}" must match exactly one place in ${file}.`)
  writeFileSync(path, source.replace(from, to))
  const noticed = runTests([caughtBy]).failed > 0
  writeFileSync(path, source)
  if (noticed) caught++
  console.log(`${noticed ? 'caught  ' : 'SURVIVED'}  ${name} (${caughtBy})`)
}
console.log(`${caught} of ${chosen.length} mutations were caught.`)
process.exitCode = caught === chosen.length ? 0 : 1
