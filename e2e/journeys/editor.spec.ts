import { readdirSync, readFileSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { pressSignOut } from '../support/account.ts'
import { writeIn } from '../support/canvas.ts'
import { connectionErrors, expect, expectSaveState, goTo, opened, test } from '../support/page.ts'
import { editorOf, expectFileState, typeAtEnd } from '../support/typist.ts'
import type { Wireroom } from '../support/wireroom.ts'

test.use({ start: { files: { 'cart.ts': 'const items = []\n', 'tax.ts': 'const rate = 20\n' } } })

const onDisk = ({ project }: Wireroom, path: string) => readFileSync(join(project, path), 'utf8')

test('typing stays in its file when the Node turns to another, and any loss can be undone', async ({
  wireroom,
  people,
}) => {
  const { Code } = await wireroom.build({ Code: { kind: 'code', path: 'cart.ts' } })
  const page = await people.owner()
  const code = await goTo(page, 'Code')
  await typeAtEnd(code, '// One sentence')
  await wireroom.batch({ op: 'configure', node: Code, config: { path: 'tax.ts' } })
  await expect(code).toContainText('Others now see tax.ts')
  await page.keyboard.type(', whole')
  await expectFileState(code, 'Saved')
  const typed = 'const items = []\n// One sentence, whole'
  expect([onDisk(wireroom, 'cart.ts'), onDisk(wireroom, 'tax.ts')]).toEqual([typed, 'const rate = 20\n'])

  await test.step('a deleted file keeps its editor, and is saved again from there', async () => {
    rmSync(join(wireroom.project, 'cart.ts'))
    await expect(code).toContainText('does not exist')
    await page.keyboard.type('?')
    await code.getByRole('button', { name: 'Discard' }).click()
    await expectSaveState(page, 'saved')
    await typeAtEnd(code, '.')
    await expectFileState(code, 'Not saved')
    await code.getByRole('button', { name: 'Save it here' }).click()
    await expectFileState(code, 'Saved')
    expect(onDisk(wireroom, 'cart.ts')).toBe(`${typed}.`)
  })

  await test.step('what a program replaced is restored', async () => {
    await code.getByRole('button', { name: 'Show it' }).click()
    await expect(editorOf(code)).toHaveText('const rate = 20')
    wireroom.writeFile('tax.ts', 'lost\n')
    await expect(editorOf(code)).toHaveText('lost')
    await code.getByRole('button', { name: 'Earlier versions' }).click()
    const versions = page.getByRole('dialog', { name: 'Earlier versions of tax.ts' })
    await expect(versions).toContainText(/Before a change on disk.*-lost.*\+const rate = 20/)
    await versions.getByRole('button', { name: 'Restore', exact: true }).click()
    await expect(editorOf(code)).toHaveText('const rate = 20')
    expect(onDisk(wireroom, 'tax.ts')).toBe('const rate = 20\n')
  })

  await test.step('the Node follows a file that is moved during typing', async () => {
    await typeAtEnd(code, '// Before')
    renameSync(join(wireroom.project, 'tax.ts'), join(wireroom.project, 'vat.ts'))
    await page.keyboard.type(', during')
    await expect(code.getByRole('textbox', { name: 'Text of vat.ts' })).toBeFocused()
    await page.keyboard.type(', after')
    await expectFileState(code, 'Saved')
    expect(onDisk(wireroom, 'vat.ts')).toBe('const rate = 20\n// Before, during, after')
  })

  await test.step('typing in a deleted file is found again from another, and listed once its Node is gone too', async () => {
    rmSync(join(wireroom.project, 'vat.ts'))
    await expect(code).toContainText('does not exist')
    await page.keyboard.type('!')
    await code.getByRole('navigation').getByText('cart.ts').click()
    await expect(code).toContainText('Your typing in vat.ts is not saved yet')
    await code.getByRole('button', { name: 'Go back to it' }).click()
    await expect(code.getByRole('button', { name: 'Discard' })).toBeVisible()
    await wireroom.batch({ op: 'delete', node: Code })
    await page.getByRole('button', { name: 'Show them' }).click()
    await expect(page.getByRole('region', { name: 'Typing in vat.ts' })).toContainText('after!')
    await page.getByRole('button', { name: 'Keep for later' }).click()
    await pressSignOut(page)
    await expect(page.getByRole('dialog')).toContainText('You have kept edits that could not be saved')
  })
})

test('unsent typing outlasts the page and a lost store, and signing out asks first', async ({
  wireroom,
  people,
}) => {
  people.tolerate(connectionErrors)
  await wireroom.build({ Cart: { kind: 'file', path: 'cart.ts' } })
  const page = await people.owner()
  const cart = await goTo(page, 'Cart')
  await typeAtEnd(cart, '// Online')
  await expectFileState(cart, 'Saved')

  const runner = wireroom.pidOf('runner')
  await wireroom.whilePaused('up', async () => {
    process.kill(runner, 'SIGKILL')
    await page.keyboard.type(', offline')
    await expectFileState(cart, 'Offline, not saved')
    await page.getByRole('button', { name: 'Your account' }).click()
    await page.getByRole('menuitem', { name: 'Account settings' }).click()
    await page.getByRole('button', { name: 'Sign out' }).click()
    await expect(page.getByRole('dialog')).toContainText('Your edits to cart.ts are not saved yet')
    await page.getByRole('button', { name: 'Stay signed in' }).click()

    await page.reload()
    await expectSaveState(page, 'unsaved')
    await expect(page.locator('.tl-canvas')).toBeVisible()
    await goTo(page, 'Cart')
    await expect(editorOf(cart)).toContainText('// Online, offline')
    await typeAtEnd(cart, ', reloaded')
  })
  await expectFileState(cart, 'Saved')
  expect(onDisk(wireroom, 'cart.ts')).toBe('const items = []\n// Online, offline, reloaded')

  await test.step('a runner that has lost its store merges by text, and the caret stays', async () => {
    await wireroom.stop()
    const stores = readdirSync(wireroom.data, { recursive: true, encoding: 'utf8' })
    const lost = stores.filter((path) => path.includes('files.db'))
    expect(lost).not.toEqual([])
    for (const path of lost) rmSync(join(wireroom.data, path))
    await page.keyboard.type(', lost')
    wireroom.writeFile('cart.ts', `// Above\n${onDisk(wireroom, 'cart.ts')}`)
    await wireroom.start()
    await expectFileState(cart, 'Saved')
    await page.keyboard.type(' and found')
    await expect
      .poll(() => onDisk(wireroom, 'cart.ts'))
      .toBe('// Above\nconst items = []\n// Online, offline, reloaded, lost and found')
  })
})

test('a tab sends the typing that another left when it closed', async ({ wireroom, people }) => {
  people.tolerate(connectionErrors)
  const { Ideas, Reader } = await wireroom.build(
    { Cart: { kind: 'file', path: 'cart.ts' }, Ideas: 'note', Reader: 'agent' },
    'Reader - Ideas',
  )
  const page = await people.owner()
  const tab = await page.context().newPage()
  await tab.goto(page.url())
  const cart = await goTo(await opened(tab), 'Cart')
  await expectFileState(cart, 'Saved')
  await page.context().setOffline(true)
  await expectFileState(cart, 'Offline')
  await typeAtEnd(cart, '// Left behind')
  await expectFileState(cart, 'Offline, not saved')
  await writeIn(tab, 'Ideas', 'Left too')
  await tab.close()
  await expect(await goTo(page, 'Ideas')).toContainText('Left too')
  await page.context().setOffline(false)
  await expect.poll(() => onDisk(wireroom, 'cart.ts')).toBe('const items = []\n// Left behind')
  await expectSaveState(page, 'saved')
  const reader = await wireroom.actAs(Reader)
  expect(await reader.call('note_read', { node: Ideas })).toMatchObject({ text: 'Left too' })
})

test('typing that a new role overtook is listed, and never sent', async ({ wireroom, people }) => {
  people.tolerate(connectionErrors)
  await wireroom.build({ Cart: { kind: 'file', path: 'cart.ts' } })
  const page = await people.invite('editor', 'Guest')
  const cart = await goTo(page, 'Cart')
  await expectFileState(cart, 'Saved')
  await page.context().setOffline(true)
  await expectFileState(cart, 'Offline')
  await typeAtEnd(cart, '// Too late')
  const { members } = await wireroom.api('GET W/members')
  const { id } = members.find(({ name }: { name: string }) => name === 'Guest')
  await wireroom.api(`PATCH W/members/${id}`, { role: 'viewer' })
  await page.context().setOffline(false)
  await page.getByRole('button', { name: 'Show them' }).click()
  await expect(page.getByRole('region', { name: 'Typing in cart.ts' })).toHaveText('// Too late')

  await wireroom.api(`PATCH W/members/${id}`, { role: 'editor' })
  await page.reload()
  await typeAtEnd(await goTo(await opened(page), 'Cart'), '// In time')
  await expectSaveState(page, 'saved')
  expect(onDisk(wireroom, 'cart.ts')).toBe('const items = []\n// In time')
})
