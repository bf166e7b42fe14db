import { spawnSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { hookCommand } from './launching.ts'

test('a guard hook that cannot start blocks the edit', () => {
  const withoutNode = hookCommand('guard').replace(/'[^']*'/, '/removed/node')
  expect(spawnSync('sh', ['-c', withoutNode]).status).toBe(2)
})
