// The scenes, in the order in which they run. Any of them also runs alone.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Locator } from '@playwright/test'
import { chip, zoomToFit } from '../support/canvas.ts'
import { worktreeFolder } from '../support/git.ts'
import { card, goTo } from '../support/page.ts'
import { startSite } from '../support/site.ts'
import { repository } from '../support/wireroom.ts'
import { furnish, type Label, slug, twentyAgents } from './project.ts'
import type { Scene, Studio } from './studio.ts'

const panels = ['Inbox', 'Agents', 'Access', 'Messages', 'Activity', 'Manual']

async function show(studio: Studio, label: Label): Promise<Locator> {
  await furnish(studio.wireroom)
  await studio.dismiss()
  // Going to a card keeps the zoom of the view before. A phone has no such button.
  const wholeSize = studio.button(/^Zoom to 100%/)
  if (await wholeSize.isVisible()) await wholeSize.click()
  const shown = await goTo(studio.page, label)
  await shown.locator('[data-card-body]').waitFor()
  await studio.loaded()
  return shown
}

/** A card, after `use`, and then its settings if it has any. */
function kind(name: string, label: Label, use?: (shown: Locator, studio: Studio) => Promise<unknown>): Scene {
  return async (studio) => {
    const shown = await show(studio, label)
    await use?.(shown, studio)
    await studio.shoot(name, () => show(studio, label))
    if ((await studio.button('Settings', shown).count()) === 0) return
    await studio.shoot(`${name}-settings`, async () => {
      await studio.button('Settings', await show(studio, label)).click()
      await studio.loaded()
    })
  }
}

/** One shot of what each of these commands opens. */
async function shootCommands(studio: Studio, commands: Record<string, string>): Promise<void> {
  for (const [name, words] of Object.entries(commands)) {
    await studio.command(words)
    await studio.shoot(name, () => studio.loaded())
  }
}

async function shootPanels(studio: Studio, prefix: string, titles: string[]): Promise<void> {
  await shootCommands(
    studio,
    Object.fromEntries(titles.map((title) => [`${prefix}-${title}`, `Open ${title}`])),
  )
  await studio.button(`Close ${titles.at(-1)}`).click()
}

export const scenes: Record<string, Scene> = {
  async empty(studio) {
    await studio.shoot('empty')
    await shootPanels(studio, 'empty', ['Inbox', 'Agents', 'Messages'])
  },

  adding: (studio) =>
    shootCommands(studio, {
      'new-agent': 'Coding Agent',
      'new-file': 'File',
      'new-database': 'Database',
      'template-loop': 'Specification, Builder',
      shortcuts: 'Keyboard shortcuts',
    }),

  async menus(studio) {
    await studio.page.keyboard.press('Control+k')
    await studio.shoot('palette')
    await studio.dismiss()
    await studio.button('project').click()
    await studio.shoot('workspace-menu')
    await studio.dismiss()
    await studio.button('Your account').click()
    await studio.page.getByRole('menuitem', { name: 'Inbox alerts' }).click()
    await studio.shoot('alerts', () => studio.loaded())
    await studio.dismiss()
    await studio.button('Invite').click()
    await studio.button('Create link').click()
    await studio.shoot('invite', () => studio.page.getByLabel('Invitation link').waitFor())
  },

  async settings(studio) {
    await studio.command('Open settings')
    for (const name of ['General', 'Members', 'Runners', 'Tokens', 'Account']) {
      await studio.page.getByRole('tab', { name }).click()
      await studio.shoot(`settings-${name}`, () => studio.loaded())
    }
  },

  async import(studio) {
    const chooser = studio.page.waitForEvent('filechooser')
    await studio.command('Import a Canvas')
    await (await chooser).setFiles(join(repository, 'packages/rules/src/transfer/fixtures/version-1.json'))
    await studio.shoot('import', () => studio.button('Add to the Canvas').waitFor())
  },

  agent: kind('agent', 'Builder', (shown) => shown.getByText('create table').waitFor()),
  external: kind('external', 'Reviewer'),
  note: kind('note', 'Plan'),
  spec: kind('spec', 'Slugs'),
  terminal: kind('terminal', 'Shell', async (shown, { page }) => {
    await shown.locator('.xterm-rows', { hasText: '$' }).waitFor()
    await shown.locator('.xterm-screen').click()
    await page.keyboard.insertText('git log --stat | cat')
    await page.keyboard.press('Enter')
    await shown.getByText('files changed').waitFor()
  }),
  file: kind('file', 'Schema'),
  schedule: kind('schedule', 'Nightly'),
  code: kind('code', 'Source'),
  database: kind('database', 'Orders', async (shown, { page }) => {
    await shown
      .getByRole('textbox', { name: 'SQL' })
      .fill("select 1 as id, 'Green tea' as item, null as total")
    await page.keyboard.press('Control+Enter')
    await shown.getByRole('region', { name: 'Result' }).waitFor()
  }),
  git: kind('git', 'Repository'),
  docker: kind('docker', 'Engine'),
  browser: kind('browser', 'Web', async (shown) => {
    const site = await startSite()
    site.server.unref()
    await shown.getByLabel('Address').fill(site.url)
    await shown.getByLabel('Address').press('Enter')
    await shown.getByRole('img', { name: 'Picture of the page' }).waitFor()
  }),

  async maximised(studio) {
    await studio.shoot('maximised', async () => {
      await show(studio, 'Shell')
      await studio.command('Maximise or restore')
      await studio.loaded()
    })
  },

  async wires(studio) {
    const { Builder, Schema } = await furnish(studio.wireroom)
    await studio.wireroom.batch({ op: 'guard', agent: Builder, node: Schema, on: true })
    await studio.shoot('canvas', () => zoomToFit(studio.page))
    for (const [name, a, b] of [
      ['guardrail', 'Builder', 'Schema'],
      ['connectors', 'Reviewer', 'Orders'],
    ] as const) {
      await studio.shoot(name, async () => {
        await show(studio, a)
        await chip(studio.page, a, b).press('Enter')
      })
    }
  },

  async review(studio) {
    const { wireroom, page } = studio
    await wireroom.api(`GET W/nodes/${(await furnish(wireroom)).Reviewer}/review`)
    const body = "  const lower = title.toLowerCase()\n  return lower.replace(' ', '-')"
    writeFileSync(join(worktreeFolder(wireroom.project, 'slugs'), 'src/slug.js'), slug(body))
    await studio.command('Review changes of Reviewer')
    await studio.button('Comment on line 3').click()
    await page.getByRole('textbox', { name: 'Comment' }).fill('Replace every space')
    await studio.button('Add comment').click()
    await studio.shoot('review', () => page.getByRole('article').waitFor())
    for (const name of ['Send 1 comment', 'Push', 'Merge']) {
      await studio.button(name).click()
      await studio.shoot(`review-${name.split(' ')[0]}`)
      await studio.button('Cancel').click()
    }
  },

  async panels(studio) {
    const { Reviewer, Plan } = await furnish(studio.wireroom)
    const agent = await studio.wireroom.actAs(Reviewer)
    await agent.call('canvas_apply', { ops: [{ op: 'delete', node: Plan }] })
    await agent.call('note_write', { node: Plan, text: 'Accents are still to do.' })
    await studio.wireroom.api(`POST W/nodes/${Reviewer}/prompt`, {
      text: 'Review the slugs, and say what is missing.',
    })
    agent.call('ask_human', { question: 'Keep accents in slugs?', choices: ['Keep', 'Drop'] }).catch(() => {})
    await show(studio, 'Reviewer')
    await shootPanels(studio, 'panel', panels)
  },

  async viewer(studio) {
    const { page, wireroom } = studio
    await furnish(wireroom)
    const owner = await page.context().cookies()
    await page.context().clearCookies()
    try {
      await page.goto('/')
      await studio.shoot('signed-out', () => page.getByRole('heading').waitFor())
      const { url } = await wireroom.api('POST W/invites', { role: 'viewer' })
      await page.goto(url)
      await studio.shoot('join', () => page.getByLabel('Your name').waitFor())
      await page.getByLabel('Your name').fill('Guest')
      await studio.button('Join').click()
      await studio.visit()
      await studio.shoot('viewer', () => show(studio, 'Reviewer'))
    } finally {
      await page.context().addCookies(owner)
    }
    await studio.visit('/')
  },

  async trouble(studio) {
    const { page, wireroom } = studio
    await show(studio, 'Shell')
    // `up` would start the runner again at once.
    const runner = wireroom.pidOf('runner')
    await wireroom.whilePaused('up', async () => {
      process.kill(runner, 'SIGKILL')
      await page.getByText('The runner is away.', { exact: true }).waitFor()
      await studio.shoot('runner-away', () => goTo(page, 'Shell'))
    })
    await wireroom.stop()
    await page.locator('[data-save-state=offline]').waitFor()
    await studio.shoot('offline', () => goTo(page, 'Repository'))
    await wireroom.start()
    await page.route('**/api/me', () => {})
    await page.reload()
    await studio.shoot('loading')
    await page.unrouteAll()
    await studio.visit('/')
  },

  // These two clear the Canvas, so they come last.
  async templates(studio) {
    for (const [name, words] of [
      ['nightly', 'Nightly maintainer'],
      ['investigators', 'Parallel investigators'],
    ] as const) {
      await clear(studio)
      await studio.command(words)
      for (const select of await studio.page.getByRole('dialog').getByRole('combobox').all())
        await select.selectOption('external')
      await studio.shoot(`template-${name}`, () => studio.loaded())
      await studio.button('Add to the Canvas').click()
      await studio.page.locator('[data-kind=agent]').first().waitFor()
      await studio.shoot(name, () => zoomToFit(studio.page))
    }
  },

  async twenty(studio) {
    const { page, wireroom } = studio
    await clear(studio)
    const { refs } = await wireroom.batch(...twentyAgents())
    const [asker, writer] = await Promise.all(
      [refs.Docs_tester, refs.Search_scout].map((id) => wireroom.actAs(id)),
    )
    asker.call('ask_human', { question: 'Publish now?' }).catch(() => {})
    await card(page, 'Release scout').waitFor({ state: 'attached' })
    await page.emulateMedia({ reducedMotion: 'no-preference' })
    const pulsing = setInterval(() => writer.call('note_read', { node: refs.Search_plan }), 500)
    await studio.shoot('twenty', () => zoomToFit(page)).finally(() => clearInterval(pulsing))
  },
}

async function clear({ wireroom }: Studio): Promise<void> {
  const { nodes } = await wireroom.canvas()
  if (nodes.length > 0) await wireroom.batch(...nodes.map(({ id }) => ({ op: 'delete', node: id })))
}
