import { join } from 'node:path'
import type { Browser, Locator, Page } from '@playwright/test'
import { accessibilityFaults } from '../support/axe.ts'
import { connectionErrors } from '../support/page.ts'
import type { Wireroom } from '../support/wireroom.ts'

export type Scene = (studio: Studio) => Promise<void>

interface Options {
  folder: string
  axe: boolean
}

const desk = { width: 1440, height: 900 }
const phone = { width: 360, height: 740 }
/** In this order, each view differs from the last in one thing, and a shot ends as it began. */
const views = [
  { size: desk, colorScheme: 'light', audited: true },
  { size: desk, colorScheme: 'dark' },
  { size: phone, colorScheme: 'dark', audited: true },
  { size: phone, colorScheme: 'light' },
] as const

/** The scenes of being signed out or offline cause these. */
const expectedErrors = new RegExp(`${connectionErrors.source}|status of 40[14].*/api/(me|invites)`)

/** One page, whose theme and size change in place. */
export class Studio {
  readonly faults = new Set<string>()
  #at = 'start'

  private constructor(
    readonly wireroom: Wireroom,
    readonly page: Page,
    private readonly options: Options,
  ) {}

  static async open(browser: Browser, wireroom: Wireroom, options: Options): Promise<Studio> {
    const context = await browser.newContext({
      baseURL: wireroom.url,
      viewport: desk,
      reducedMotion: 'reduce',
    })
    context.setDefaultTimeout(60_000)
    const studio = new Studio(wireroom, await context.newPage(), options)
    context.on('weberror', (error) => studio.#report(`uncaught: ${error.error().stack}`))
    context.on('console', (message) => {
      const line = `${message.text()} (${message.location().url})`
      if (['error', 'warning'].includes(message.type()) && !expectedErrors.test(line))
        studio.#report(`console: ${line}`)
    })
    await studio.visit(wireroom.signInUrl)
    return studio
  }

  /** A scene that fails is reported, and the rest go on. */
  async stage(name: string, scene: Scene): Promise<void> {
    this.#at = name
    try {
      await scene(this)
      await this.dismiss()
    } catch (error) {
      this.#report(`failed: ${error}`)
      await this.page.screenshot({ path: join(this.options.folder, `${name}-failed.png`) })
      await this.page.setViewportSize(desk)
      await this.visit('/')
    }
  }

  /** `arrange` runs once at each width, for what does not outlast a change of size. */
  async shoot(name: string, arrange?: () => Promise<unknown>): Promise<void> {
    const { page, options } = this
    this.#at = name
    for (const [index, { size, colorScheme, ...view }] of views.entries()) {
      await page.emulateMedia({ colorScheme })
      if (index % 2 === 0) {
        await page.setViewportSize(size)
        await arrange?.()
      }
      // The screens outside a Workspace read the system's theme only as they load.
      await page.evaluate(`document.documentElement.dataset.theme = '${colorScheme}'`)
      const path = join(options.folder, `${name}-${size.width}-${colorScheme}.jpg`)
      await page.screenshot({ path, quality: 92 })
      if (options.axe && 'audited' in view)
        for (const fault of await accessibilityFaults(page)) this.#report(fault)
    }
    await page.setViewportSize(desk)
    console.log(name)
  }

  /** Opens the Canvas. The journeys' `opened` would give up after five seconds outside their runner. */
  async visit(url?: string): Promise<void> {
    if (url) await this.page.goto(url)
    await this.page.locator('.tl-canvas').waitFor()
    await this.page.locator('[data-save-state=saved]').waitFor()
  }

  button(name: string | RegExp, within: Page | Locator = this.page): Locator {
    return within.getByRole('button', { name, exact: true })
  }

  /** Runs the palette's first answer to these words. */
  async command(words: string): Promise<void> {
    await this.dismiss()
    await this.button(/find$/i, this.page.getByRole('banner')).click()
    await this.page.getByRole('dialog').getByRole('combobox').fill(words)
    await this.page.getByRole('option', { name: words }).first().click()
  }

  /** Closes every dialog, popover and menu. */
  async dismiss(): Promise<void> {
    const open = this.page.locator('[role=dialog], [role=menu]')
    for (let presses = 0; presses < 6 && (await open.count()) > 0; presses++)
      await this.page.keyboard.press('Shift+Escape')
  }

  /** Waits until nothing shows a spinner. */
  loaded(): Promise<void> {
    return this.page.locator('.lucide-loader-circle:visible').first().waitFor({ state: 'detached' })
  }

  #report(fault: string): void {
    if (!this.faults.has(fault)) console.log(`  ${this.#at}: ${fault}`)
    this.faults.add(fault)
  }
}
