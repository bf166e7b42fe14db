import { execFileSync } from 'node:child_process'
import { appendFileSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import type { Locator } from '@playwright/test'
import { openChip, setGuardrail, wire, zoomToFit } from '../support/canvas.ts'
import { wholeChromium } from '../support/chromium.ts'
import { git, makeRepository } from '../support/git.ts'
import { needs } from '../support/needs.ts'
import { addNode, card, connectionErrors, expect, goTo, openPanel, test } from '../support/page.ts'
import { editorOf, typeAtEnd } from '../support/typist.ts'
import type { Wireroom } from '../support/wireroom.ts'

const plan =
  '---\r\nowner:  platform\r\n---\r\n# Checkout plan\r\n\r\n- Validate the cart\r\n- Charge the card\r\n'
const hostileSvg = `<svg xmlns="http://www.w3.org/2000/svg" width="120" height="80" onload="console.error('ran')">
<script>console.error('ran')</script><rect width="120" height="80" rx="12" fill="#4f5bd5"/></svg>`

test.use({
  launchOptions: wholeChromium,
  start: {
    files: {
      'docs/checkout plan.md': plan,
      'db/check.sql': 'select count(*) from orders;\n',
      'src/cart.ts': 'export const items = []\n',
      'src/pay/charge.ts': 'export function charge(total: number) {\n  return total\n}\n',
    },
    prepare: makeRepository,
  },
})

const onDisk = (wireroom: Wireroom, path: string) => readFileSync(join(wireroom.project, path), 'utf8')
const idOf = async (node: Locator) => (await node.getAttribute('data-node-id')) ?? ''

async function pick(form: Locator, query: string, path: string): Promise<void> {
  await form.getByRole('combobox').fill(query)
  await expect(form.getByRole('option', { selected: true })).toHaveAccessibleName(path)
  await form.getByRole('option', { name: path }).click()
}

test('two people edit an adopted plan while an agent sets its status and attaches a commit', async ({
  wireroom,
  people,
}) => {
  const path = 'docs/checkout plan.md'
  const owner = await people.owner()
  const spec = await addNode(owner, 'Specification', async (form) => {
    await form.getByRole('tab', { name: 'Existing Markdown' }).click()
    await pick(form, 'chkpln', path)
  })
  await expect(spec.getByRole('heading', { name: 'Checkout plan' })).toBeVisible()
  await expect(spec).toContainText('Draft')
  const node = await idOf(spec)
  const { Builder } = await wireroom.build({ Builder: 'agent' })
  await wireroom.batch({ op: 'connect', a: Builder, b: node })
  const agent = await wireroom.actAs(Builder)

  const guest = await people.invite('editor', 'Guest')
  const theirs = await goTo(guest, 'checkout plan')
  for (const each of [spec, theirs]) await each.getByRole('tab', { name: 'Source' }).click()
  await spec.getByText('Validate the cart').click()
  await owner.keyboard.press('End')
  await Promise.all([
    owner.keyboard.type(' on the server'),
    typeAtEnd(theirs, 'See the [query](../db/check.sql).'),
    agent.call('spec_set_status', { node, status: 'in_progress' }),
  ])
  await expect(spec.locator('.cm-ySelectionInfo')).toHaveText('Guest')
  await expect(theirs).toContainText('In progress')

  wireroom.writeFile('src/cart.ts', 'export const items = ["book"]\n')
  git(wireroom.project, 'commit', '-qm', 'Validate the cart', 'src/cart.ts')
  const commit = git(wireroom.project, 'rev-parse', 'HEAD')
  await agent.call('spec_add_output', { node, ref: commit, remark: 'Cart validation' })
  const ours = `wireroom:\n  version: 1\n  id: "${node}"\n  status: in_progress\n  outputs:\n    - ref: "${commit}"\n      remark: "Cart validation"\n`
  const expected = plan
    .replace('platform\r\n', `$&${ours.replaceAll('\n', '\r\n')}`)
    .replace('the cart', '$& on the server')
  await expect.poll(() => onDisk(wireroom, path)).toBe(`${expected}See the [query](../db/check.sql).`)

  await spec.getByRole('button', { name: /Cart validation/ }).click()
  const shown = owner.getByRole('dialog', { name: /^Commit/ })
  await expect(shown).toContainText('export const items = ["book"]')
  await shown.getByRole('button', { name: 'Close' }).click()

  git(wireroom.project, 'mv', path, 'docs/checkout.md')
  await expect(spec.getByTitle('docs/checkout.md')).toBeVisible()
  await spec.getByRole('button', { name: 'Status' }).click()
  await owner.getByRole('menuitem', { name: 'Done' }).click()
  await expect.poll(async () => (await agent.call('spec_read', { node })).status).toBe('done')
  await spec.getByRole('tab', { name: 'Rendered' }).click()
  await spec.getByRole('link', { name: 'query' }).click()
  await expect(editorOf(card(owner, 'check.sql'))).toHaveText('select count(*) from orders;')
})

test('an agent runs a wired SQL File in a Terminal, and an outside change to it is restored', async ({
  wireroom,
  people,
}) => {
  test.skip(!needs('sqlite3'))
  execFileSync('sqlite3', [
    join(wireroom.project, 'app.db'),
    'create table orders (id); insert into orders values (1), (2)',
  ])
  const page = await people.owner()
  const file = await addNode(page, 'File', (form) => pick(form, 'chsql', 'db/check.sql'))
  await typeAtEnd(file, "select 'typed here';")
  await expect(file.locator('[data-file-state]')).toHaveText('Saved')

  const { Builder, Shell } = await wireroom.build({ Builder: 'agent', Shell: 'terminal' }, 'Builder - Shell')
  await wire(page, 'check.sql', 'Shell', 'CHECK_SQL')
  await (await goTo(page, 'Shell')).getByRole('button', { name: 'Restart' }).first().click()
  await expect(card(page, 'Shell')).not.toContainText(/restart pending/i)
  const agent = await wireroom.actAs(Builder)
  const run = () => agent.call('terminal_run', { node: Shell, command: 'sqlite3 app.db < "$CHECK_SQL"' })
  expect(await run()).toMatchObject({ output: expect.stringMatching(/^2\ntyped here\n?$/), exitCode: 0 })

  await wire(page, 'Builder', 'check.sql')
  await setGuardrail(page, 'Builder', 'check.sql', true)
  await expect.poll(async () => (await agent.call('graph_get')).guardrails).toHaveLength(1)
  await agent.call('terminal_run', { node: Shell, command: `echo 'select nothing;' > "$CHECK_SQL"` })
  expect(await run()).toMatchObject({ exitCode: 1 })
  const alert = (await openPanel(page, 'Inbox')).getByRole('article', { name: /db\/check.sql was changed/ })
  await expect(alert).toContainText('select nothing;')
  await alert.getByRole('button', { name: 'Restore' }).click()
  await expect
    .poll(() => onDisk(wireroom, 'db/check.sql'))
    .toBe("select count(*) from orders;\nselect 'typed here';")
})

test("an agent's work in a Code Node appears live, and typing outlasts a crash", async ({
  wireroom,
  people,
}) => {
  const page = await people.owner()
  const code = await addNode(page, 'Code', (form) => pick(form, 'cart', 'src/cart.ts'))
  const node = await idOf(code)
  const { Builder } = await wireroom.build({ Builder: 'agent' })
  await wire(page, 'Builder', 'Code')
  const agent = await wireroom.actAs(Builder)
  const open = () => agent.operate(node, 'code_open_file', { path: 'src/pay/charge.ts' })
  await expect.poll(async () => (await open()).error?.code).toBe('no_connector')
  await (await openChip(page, 'Builder', 'Code')).getByRole('checkbox', { name: /code-full-access/ }).click()
  await page.keyboard.press('Escape')
  await expect.poll(open).toEqual({ path: 'src/pay/charge.ts' })

  await goTo(page, 'Code')
  const tree = code.getByRole('navigation', { name: 'Project' })
  await expect(tree.getByRole('button', { name: 'charge.ts' })).toHaveAttribute('aria-current', 'true')
  const { text } = await agent.operate(node, 'code_read')
  await typeAtEnd(code, '// Reviewed')
  await agent.operate(node, 'code_write', { text: text.replace('return total', 'return total * 100') })
  await expect(editorOf(code)).toContainText(/return total \* 100.*Reviewed/)

  wireroom.writeFile('src/tax.ts', 'const rate = 20\n')
  await tree.getByRole('button', { name: 'tax.ts' }).click()
  await expect(editorOf(code)).toContainText('const rate')
  await typeAtEnd(code, '// before!')
  await expect.poll(() => onDisk(wireroom, 'src/tax.ts')).toContain('before!')
  await page.keyboard.press('Backspace')
  await expect(code.locator('[data-file-state]')).toHaveText('Saved')

  people.tolerate(connectionErrors)
  await wireroom.crash()
  await page.keyboard.type(' and during')
  await expect(code.locator('[data-file-state]')).toHaveText('Offline, not saved')
  wireroom.writeFile('src/tax.ts', 'const rate = 21\n// before')
  await wireroom.start()
  await expect(code.locator('[data-file-state]')).toHaveText('Saved')
  await expect(editorOf(code).locator('.cm-line')).toHaveText(['const rate = 21', '// before and during'])
  expect(onDisk(wireroom, 'src/tax.ts')).toBe('const rate = 21\n// before and during')
})

test('dropped files are uploaded and shown as what they are, and none of them runs', async ({
  wireroom,
  people,
}) => {
  const page = await people.owner()
  // Bytes after a PNG's end are ignored, and make this upload take several chunks.
  const image = Buffer.concat([await page.screenshot(), Buffer.alloc(600_000, 7)])
  const dropped = { 'shot.png': image, 'logo.svg': Buffer.from(hostileSvg), 'plan.pdf': await page.pdf() }
  const dataTransfer = await page.evaluateHandle(
    (files) => {
      const transfer = new DataTransfer()
      for (const [name = '', base64 = ''] of files) {
        transfer.items.add(new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], name))
      }
      return transfer
    },
    Object.entries(dropped).map(([name, bytes]) => [name, bytes.toString('base64')]),
  )
  await page.locator('.tl-canvas').dispatchEvent('drop', { dataTransfer, clientX: 200, clientY: 200 })
  await expect(card(page, 'plan.pdf')).toBeAttached()
  expect(readFileSync(join(wireroom.project, 'uploads/shot.png')).equals(image)).toBe(true)

  await zoomToFit(page)
  await expect(page.getByAltText('uploads/shot.png')).toHaveJSProperty('naturalWidth', 1440)
  await expect(page.getByAltText('uploads/logo.svg')).toHaveJSProperty('naturalWidth', 120)
  await expect(page.getByAltText('uploads/logo.svg')).toHaveAttribute('src', /^data:/)
  await expect(card(page, 'plan.pdf').locator('iframe')).toHaveAttribute('src', /^blob:/)

  const logo = card(page, 'logo.svg')
  appendFileSync(join(wireroom.project, 'uploads/logo.svg'), '\0')
  await expect(logo).toContainText('This is a binary file')
  rmSync(join(wireroom.project, 'uploads/logo.svg'))
  await expect(logo).toContainText('The file is missing')
})

test('adding and renaming a Specification are undone, and its file stays', async ({ wireroom, people }) => {
  const page = await people.owner()
  const text = () => onDisk(wireroom, 'docs/checkout plan.md')
  const spec = await addNode(page, 'Specification', async (form) => {
    await form.getByRole('tab', { name: 'Existing Markdown' }).click()
    await pick(form, 'chkpln', 'docs/checkout plan.md')
  })
  await spec.getByText('checkout plan', { exact: true }).dblclick()
  await page.keyboard.type('Payments')
  await page.keyboard.press('Enter')
  await expect(card(page, 'Payments').getByRole('heading', { name: 'Payments' })).toBeVisible()

  await page.keyboard.press('ControlOrMeta+z')
  await expect.poll(text).toContain('# Checkout plan')
  await page.keyboard.press('ControlOrMeta+z')
  await expect.poll(async () => (await wireroom.canvas()).nodes).toEqual([])
  expect(text()).toContain('Charge the card')
  await page.keyboard.press('ControlOrMeta+Shift+z')
  await expect(card(page, 'checkout plan')).toContainText('Charge the card')
})
