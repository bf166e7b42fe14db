import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { geminiHooks } from './gemini-hooks.ts'

test("a conversation goes by its transcript's id, which outlasts a change of model", () => {
  const folder = mkdtempSync(join(tmpdir(), 'wireroom-gemini-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  const saved = '676ae2d2-7fe8-4302-b67b-5ca6ff198112'
  const session_id = '857bb7a9-7a62-4f74-b13d-5613e722439f'
  const promptIn = (name: string) =>
    geminiHooks.read({ hook_event_name: 'BeforeAgent', session_id, transcript_path: join(folder, name) })
  for (const name of ['session-2026-12-31T13-46-676ae2d2.jsonl', 'other.jsonl'])
    writeFileSync(join(folder, name), `${JSON.stringify({ sessionId: saved, projectHash: 'cec7' })}\n`)

  expect(promptIn('session-2026-12-31T13-46-676ae2d2.jsonl')).toMatchObject({ conversation: saved })
  expect(promptIn('other.jsonl')).toMatchObject({ conversation: session_id })
  expect(promptIn('missing.jsonl')).toMatchObject({ conversation: session_id })
})
