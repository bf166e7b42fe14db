import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { policyRefusal } from './claude-policy.ts'

test('a managed list of MCP servers is named as the reason not to start', () => {
  const folder = mkdtempSync(join(tmpdir(), 'wireroom-policy-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  writeFileSync(join(folder, 'managed-settings.json'), '{}')
  expect(policyRefusal(folder)).toBeUndefined()
  writeFileSync(join(folder, 'managed-mcp.json'), '{"mcpServers": {}}')
  expect(policyRefusal(folder)?.message).toContain(join(folder, 'managed-mcp.json'))
})
