import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { rollBackups } from './rolling-backups.ts'

test("seven days are kept, and neither a failure nor a new backup removes a person's own", async () => {
  const folder = mkdtempSync(join(tmpdir(), 'wireroom-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  const old = [1, 2, 3, 4, 5, 6, 7, 8].map((day) => `auto-2020-01-0${day}.tar.gz`)
  for (const name of [...old, 'mine.tar.gz']) writeFileSync(join(folder, name), '')

  await expect(rollBackups(folder, () => Promise.reject(new Error('damaged')))).rejects.toThrow('damaged')
  expect(readdirSync(folder)).toHaveLength(9)
  await rollBackups(folder, (file) => writeFile(file, ''))
  expect(readdirSync(folder)).toEqual([...old.slice(2), expect.stringMatching(/^auto-/), 'mine.tar.gz'])
})
