import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createAt, cut, openChip, wire } from '../support/canvas.ts'
import { git, makeRepository, worktreeFolder } from '../support/git.ts'
import { addNode, card, expect, goTo, openPanel, test } from '../support/page.ts'

test.use({ start: { files: { 'README.md': '# Shop\n', 'src/cart.js': 'export const total = 1\n' } } })

test('people and an agent commit through a Git Node, and move to a worktree', async ({
  wireroom,
  people,
}) => {
  const { refs } = await wireroom.batch(createAt(0, 0, 'Builder', 'agent', { provider: 'external' }))
  const page = await people.owner()
  await expect(card(page, 'Builder')).toBeVisible()
  const repo = await addNode(page, 'Git')
  const node = await repo.getAttribute('data-node-id')
  await wireroom.batch({ op: 'rename', node, label: 'Repo' }, { op: 'place', node, box: { x: 620, y: 0 } })
  await goTo(page, 'Repo')
  const button = (name: string | RegExp) => repo.getByRole('button', { name, exact: true })
  const diff = repo.getByRole('region', { name: 'Diff' })

  await test.step('a folder that is no repository says so, and recovers', async () => {
    await expect(repo.locator('[data-card-body]')).toContainText('Run "git init" there')
    makeRepository(wireroom)
    await expect(diff).toContainText('Everything is committed')
  })

  await test.step('a person reads diffs, stages, branches and commits', async () => {
    wireroom.writeFile('src/cart.js', 'export const total = 2\n')
    wireroom.writeFile('notes.md', '<img src=x> later\n')
    await expect(diff).toContainText('+<img src=x> later')
    await button(/^M cart.js/).click()
    await expect(diff).not.toContainText('later')
    wireroom.writeFile('src/cart.js', 'export const total = 3\n')
    await expect(diff).toContainText('+export const total = 3')
    await button('Stage src/cart.js').click()
    await expect(repo.getByRole('region', { name: 'Staged', exact: true })).toContainText('cart.js')

    await button('Branch: main').click()
    await page.getByRole('menuitem', { name: 'New branch' }).click()
    await page.getByRole('dialog').getByLabel('Name').fill('totals')
    await page.keyboard.press('Enter')
    await expect(button('Branch: totals')).toBeVisible()
    await repo.getByLabel('Commit message').fill('Mend the total')
    await button('Commit staged').click()
    await expect(repo.getByLabel('Commit message')).toHaveValue('')
    expect(git(wireroom.project, 'show', '--format=%s%d', '--name-only')).toBe(
      'Mend the total (HEAD -> totals)\n\nsrc/cart.js',
    )
  })

  await test.step('an agent commits once a person lets it, and that shows as it happens', async () => {
    const agent = await wireroom.actAs(refs.Builder)
    const tools = async () => (await agent.toolNames()).filter((name) => name.startsWith('git_'))
    const commit = () =>
      agent.operate(node, 'git_commit', { message: 'Add notes\n\nFor later.', paths: ['notes.md'] })
    await repo.getByRole('tab', { name: 'History' }).click()
    await wire(page, 'Builder', 'Repo')
    await expect.poll(tools).toHaveLength(4)
    expect((await commit()).error.code).toBe('no_connector')

    const popover = await openChip(page, 'Builder', 'Repo')
    await popover.getByRole('checkbox', { name: 'git-commit' }).click()
    await popover.getByRole('button', { name: 'Ask first: git-commit' }).click()
    await page.keyboard.press('Escape')
    await expect
      .poll(async () => JSON.stringify(await agent.mcp.listTools()))
      .toContain('A person must approve')
    const committing = commit()
    const inbox = await openPanel(page, 'Inbox')
    await expect(inbox).toContainText('notes.md')
    await inbox.getByRole('button', { name: 'Approve' }).click()
    expect(await committing).toMatchObject({ subject: 'Add notes' })
    await expect(repo.getByRole('status')).toContainText('Builder committed "Add notes"')
    await expect(repo.getByRole('region', { name: 'Commit', exact: true })).toContainText(
      /For later\..*notes\.md/,
    )
    await cut(page, 'Builder', 'Repo')
    await expect.poll(tools).toEqual([])
  })

  await test.step('what is done elsewhere shows: a push, a tag, a deleted upstream and half a merge', async () => {
    const here = (...args: string[]) => git(wireroom.project, ...args)
    git(wireroom.root, 'init', '--bare', 'origin.git')
    here('remote', 'add', 'origin', join(wireroom.root, 'origin.git'))
    here('push', '--set-upstream', 'origin', 'totals')
    here('tag', 'v1')
    const latest = repo.getByRole('button', { name: /^Add notes/ })
    for (const name of ['origin/totals', 'v1']) await expect(latest).toContainText(name)
    here('push', 'origin', '--delete', 'totals')
    await expect(repo).toContainText('3 commits on no remote')

    await repo.getByRole('tab', { name: /^Changes/ }).click()
    here('merge', '--no-commit', '--no-ff', here('commit-tree', '-p', 'HEAD', '-m', 'Aside', 'HEAD^{tree}'))
    await expect(diff).toContainText('The merge is not finished')
    writeFileSync(join(wireroom.project, '.git/hooks/pre-commit'), '#!/bin/sh\necho Lint failed; exit 1', {
      mode: 0o755,
    })
    await repo.getByLabel('Commit message').fill('Merge')
    await button('Commit the merge').click()
    await expect(repo).toContainText('Lint failed')
    here('commit', '--no-verify', '--message=Merge')
    await expect(diff).toContainText('Everything is committed')
    await expect(repo).not.toContainText('Lint failed')
    await repo.getByRole('tab', { name: 'History' }).click()
  })

  await test.step('a worktree is made, shared, and removed only when nobody is in it', async () => {
    const settings = page.getByRole('dialog', { name: /^Settings of/ })
    const worktrees = page.getByRole('dialog', { name: 'New worktree' })
    async function moveTo(label: string, worktree: string) {
      await (await goTo(page, label)).getByRole('button', { name: 'Settings' }).click()
      await settings.getByLabel('Worktree').selectOption(worktree)
    }
    await moveTo('Builder', '')
    await settings.getByRole('button', { name: 'New', exact: true }).click()
    await worktrees.getByLabel('Name').fill('fix')
    await worktrees.getByLabel('Base branch').selectOption('main')
    await worktrees.getByLabel('Set-up command').fill('mkdir -p src')
    await worktrees.getByRole('button', { name: 'Make worktree' }).click()
    await expect(card(page, 'Builder').getByTitle('In the worktree "fix"')).toHaveText('wireroom/fix')
    await page.keyboard.press('Escape')

    await moveTo('Repo', 'fix')
    await expect(button('Branch: wireroom/fix')).toBeVisible()
    await expect(repo.getByRole('navigation', { name: 'Commits' }).getByRole('button')).toHaveText([
      /Start the project/,
    ])
    await settings.getByLabel('Worktree').selectOption('')
    await settings.getByRole('button', { name: 'New', exact: true }).click()
    await worktrees.getByRole('button', { name: 'Remove fix' }).click()
    await expect(page.getByText('"Builder" works in "fix"')).toBeVisible()
    await wireroom.batch({ op: 'configure', node: refs.Builder, config: { worktree: null } })
    writeFileSync(join(wireroom.project, '.git/info/exclude'), '.env\n')
    writeFileSync(join(worktreeFolder(wireroom.project, 'fix'), '.env'), 'KEY=1\n')
    await worktrees.getByRole('button', { name: 'Remove fix' }).click()
    const asking = page.getByRole('dialog', { name: 'Remove fix with its ignored files?' })
    await expect(asking).toContainText('.env')
    await asking.getByRole('button', { name: 'Delete and remove' }).click()
    await expect(asking).toBeHidden()
    await expect(worktrees.getByRole('list')).toBeHidden()
    expect(git(wireroom.project, 'branch')).toBe('  main\n* totals')
  })
})
