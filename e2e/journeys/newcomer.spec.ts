// The shortest way from an empty Canvas to an agent at work, for someone who has only Claude Code.
import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { cliFolder } from '../support/agent-clis.ts'
import { test } from '../support/agent-page.ts'
import { hideClis } from '../support/agent-rig.ts'
import { makeRepository, worktreeFolder } from '../support/git.ts'
import { needs } from '../support/needs.ts'
import { addNode, expect, openPanel } from '../support/page.ts'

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
  const agents = async () => (await wireroom.canvas()).nodes.filter(({ kind }) => kind === 'agent')
  const script = model.on('Build the Specification', async () => {
    const folder = worktreeFolder(wireroom.project, (await agents())[0].config.worktree)
    return { write: join(folder, 'greeting.txt'), text: 'Bonjour\n' }
  })
  const page = await people.owner()

  await page.getByRole('button', { name: 'Specification, Builder, Reviewer, Sticky Note' }).click()
  await expect(page.getByLabel('What is to be built')).toBeFocused()
  await page.keyboard.type('Greeting')
  await page.keyboard.press('Tab')
  await page.keyboard.type('Say hello in French.')
  await page.getByRole('button', { name: 'Add and start' }).click()

  await expect.poll(() => script.requests, { timeout: 120_000 }).toHaveLength(1)
  expect(script.requests[0].text).toMatch(/Specification "Greeting" \(id \w+\), wired to you/)
  expect((await agents()).map(({ config }) => config.provider)).toEqual(['claude', 'claude'])
  await expect(page.locator('[data-kind=spec]')).toContainText('Say hello in French.')

  const asking = (await openPanel(page, 'Inbox')).getByRole('article')
  await expect(asking).toContainText('Builder asks to write all of greeting.txt')
  await expect(asking).toContainText('+Bonjour')
  await expect(asking).not.toContainText(wireroom.root)
})

test('a Node that is added from afar comes close enough to be filled in', async ({ wireroom, people }) => {
  const note = (label, x) => ({
    op: 'create',
    ref: label,
    kind: 'note',
    label,
    box: { x, y: 0, w: 300, h: 200 },
  })
  await wireroom.batch(note('West', 0), note('East', 2800))
  const page = await people.owner()
  await expect(page.getByText(/^4\d%$/)).toBeVisible()
  const schedule = await addNode(page, 'Schedule')
  await expect(page.getByText('100%')).toBeVisible()
  await expect(schedule).toContainText('Choose when it runs')
})
