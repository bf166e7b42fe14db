import { once } from 'node:events'
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { run } from '../support/command.ts'
import { Wireroom } from '../support/wireroom.ts'

test('the doctor finds an agent as a login shell would, runs none, and gives each fault its fix', async () => {
  const place = new Wireroom({ WIREROOM_CHROMIUM: '/no/chromium' })
  const squatter = createServer().listen(0, '127.0.0.1')
  onTestFinished(() => squatter.close() && place.dispose())
  await once(squatter, 'listening')
  const [codex, ran] = [join(place.home, 'tools/codex'), join(place.root, 'ran')]
  mkdirSync(join(place.home, 'tools'))
  writeFileSync(codex, `#!/bin/sh\n: > ${ran}\n`, { mode: 0o755 })
  writeFileSync(join(place.home, '.bash_profile'), 'PATH=$HOME/tools:$PATH\n')

  const args = ['--data', join(codex, 'data'), '--port', `${squatter.address().port}`, '--json']
  const { code, stdout } = await run(place, 'doctor', ...args)
  const { ok, findings } = JSON.parse(stdout)
  expect([code, ok, existsSync(ran)]).toEqual([1, false, false])
  expect(Object.fromEntries(findings.map((finding) => [finding.check, finding]))).toMatchObject({
    Node: { status: 'ok' },
    'better-sqlite3': { status: 'ok' },
    'node-pty': { status: 'ok' },
    git: { status: 'ok' },
    Codex: { status: 'ok', found: codex },
    Chromium: { status: 'warn', fix: expect.stringContaining('WIREROOM_CHROMIUM') },
    'Data folder': { status: 'fail', fix: expect.stringContaining('--data') },
    Port: { status: 'fail', fix: expect.stringContaining('--port') },
  })
})
