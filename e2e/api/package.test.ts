import { execFileSync } from 'node:child_process'
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { repository, Wireroom } from '../support/wireroom.ts'

test('the packed tarball runs outside the checkout, with only its declared dependencies', async () => {
  const wireroom = new Wireroom()
  onTestFinished(() => wireroom.dispose())
  const packed = execFileSync(
    'npm',
    ['pack', '--ignore-scripts', '--json', '--pack-destination', wireroom.root],
    {
      cwd: repository,
    },
  )
  execFileSync('tar', ['-xzf', JSON.parse(packed.toString())[0].filename], { cwd: wireroom.root })
  const installed = join(wireroom.root, 'package')
  const { bin, dependencies } = JSON.parse(readFileSync(join(installed, 'package.json'), 'utf8'))
  // Linked, because installing them would compile SQLite again.
  mkdirSync(join(installed, 'node_modules'))
  for (const name of Object.keys(dependencies)) {
    symlinkSync(join(repository, 'node_modules', name), join(installed, 'node_modules', name))
  }

  wireroom.cli = join(installed, bin.wireroom)
  await wireroom.start()
  expect((await wireroom.request('GET /')).body).toContain('<html')
  expect(readFileSync(join(installed, 'licenses/tldraw.md'), 'utf8')).toContain('Watermark')
  const ids = await wireroom.build({ Agent: 'agent', Shell: 'terminal' }, 'Agent - Shell')
  const agent = await wireroom.actAs(ids.Agent)
  expect(await agent.call('terminal_run', { node: ids.Shell, command: 'echo packed' })).toMatchObject({
    output: expect.stringContaining('packed'),
    exitCode: 0,
  })
  expect((await agent.call('docs_read', { page: 'limits' })).text).toMatch(/^# Limits/)
})
