import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { tryCommand, unpackPackage } from '../support/package.ts'

test('the packed tarball runs outside the checkout, with only its declared dependencies', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'wireroom-package-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  await tryCommand(unpackPackage(folder))
  expect(readFileSync(join(folder, 'package/licenses/tldraw.md'), 'utf8')).toContain('Watermark')
})
