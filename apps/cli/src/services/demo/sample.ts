// The demo's project and Canvas.

import { execFileSync } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { nodePath } from '@wireroom/node/node-path'
import type { Operation } from '@wireroom/rules'

export const labels = {
  spec: 'Slugs for article titles',
  builder: 'Builder (scripted)',
  reviewer: 'Reviewer (scripted)',
  code: 'slug.js',
  shell: 'Tests',
  findings: 'Findings',
}

const specification = `# ${labels.spec}

\`slug(title)\` gives the part of an article's address that names it.

- It is lower case, with words joined by \`-\`.
- It never starts or ends with \`-\`.
- An accented letter becomes its plain form: \`Café\` gives \`cafe\`.
`

const files = {
  'package.json': '{ "name": "slugs", "private": true, "type": "module" }\n',
  'slug.js': "export function slug(title) {\n  throw new Error('Not built yet')\n}\n",
  'slug.test.js': `import assert from 'node:assert/strict'
import { test } from 'node:test'
import { slug } from './slug.js'

test('joins words', () => assert.equal(slug('Hello, big world'), 'hello-big-world'))
test('trims the ends', () => assert.equal(slug('  Why not?  '), 'why-not'))
`,
}

export function writeSample(project: string): void {
  mkdirSync(project)
  for (const [name, text] of Object.entries(files)) writeFileSync(join(project, name), text)
  try {
    const identity = ['-c', 'user.name=Wireroom demo', '-c', 'user.email=demo@localhost']
    for (const args of [['init'], ['add', '.'], [...identity, 'commit', '--no-gpg-sign', '-m', 'Start']]) {
      execFileSync('git', args, { cwd: project, stdio: 'ignore' })
    }
  } catch {
    // The scripted loop needs no git. Without it, a Git Node that someone adds says what is missing.
  }
}

/** `program` is the bundle of the scripted agent. */
export function sampleCanvas(program: string): Operation[] {
  const scripted = (part: string) => ({
    provider: 'custom',
    // Wireroom's own script, which must also play on a machine that cannot confine.
    sandbox: false,
    command: nodePath,
    args: [program, part],
  })
  const nodes = [
    ['spec', 'spec', { x: 0, y: 250, w: 420, h: 400 }, { body: specification }],
    ['builder', 'agent', { x: 580, y: 0, w: 620, h: 380 }, scripted('builder')],
    ['reviewer', 'agent', { x: 580, y: 520, w: 620, h: 380 }, scripted('reviewer')],
    ['shell', 'terminal', { x: 1360, y: 0, w: 520, h: 280 }, {}],
    ['code', 'file', { x: 1360, y: 320, w: 520, h: 280 }, { path: 'slug.js' }],
    ['findings', 'note', { x: 1360, y: 640, w: 520, h: 260 }, {}],
  ] as const
  const wires = {
    builder: ['spec', 'reviewer', 'shell', 'code'],
    reviewer: ['spec', 'code', 'findings'],
  }
  return [
    ...nodes.map(
      ([ref, kind, box, config]): Operation => ({ op: 'create', ref, kind, label: labels[ref], box, config }),
    ),
    ...Object.entries(wires).flatMap(([agent, ends]) =>
      ends.map((end): Operation => ({ op: 'connect', a: `$${agent}`, b: `$${end}` })),
    ),
    { op: 'grant', agent: '$builder', node: '$reviewer', connectors: ['agent-delegate'] },
    { op: 'guard', agent: '$reviewer', node: '$spec', on: true },
    { op: 'guard', agent: '$reviewer', node: '$code', on: true },
  ]
}
