// The shortest way from an empty Canvas to an agent at work, for someone who has only Claude Code.
import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { cliFolder } from '../support/agent-clis.ts'
import { test } from '../support/agent-page.ts'
import { hideClis } from '../support/agent-rig.ts'
import { makeRepository } from '../support/git.ts'
import { needs } from '../support/needs.ts'
import { expect } from '../support/page.ts'

const claude = join(cliFolder, 'claude')
test.skip(!needs(claude), 'It needs Claude Code.')

test.use({
  start: {
    files: { 'README.md': '# Sample\n' },
    prepare(wireroom) {
      makeRepository(wireroom)
      hideClis(wireroom)
      symlinkSync(claude, join(wireroom.env.PATH, 'claude'))
    },
  },
})

test('five actions, two of them optional, make a wired agent and prompt it', async ({ rig, people }) => {
  const { wireroom, model } = rig
  const script = model.on('Build the Specification', { say: 'On it.' })
  const page = await people.owner()

  await page.getByRole('button', { name: 'Specification, Builder, Reviewer, Sticky Note' }).click()
  await expect(page.getByLabel('What is to be built')).toBeFocused()
  await page.keyboard.type('Greeting')
  await page.keyboard.press('Tab')
  await page.keyboard.type('Say hello in French.')
  await page.getByRole('button', { name: 'Add and start' }).click()

  await expect.poll(() => script.requests, { timeout: 120_000 }).toHaveLength(1)
  expect(script.requests[0].text).toMatch(/Specification "Greeting" \(id \w+\), wired to you/)
  const { nodes } = await wireroom.canvas()
  const agents = nodes.filter(({ kind }) => kind === 'agent')
  expect(agents.map(({ config }) => config.provider)).toEqual(['claude', 'claude'])
  await expect(page.locator('[data-kind=spec]')).toContainText('Say hello in French.')
})
