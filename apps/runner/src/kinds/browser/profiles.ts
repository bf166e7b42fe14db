// Playwright removes a profile when its Chromium ends, which it cannot do in a runner that is killed.
import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Browser } from 'playwright-core'

const profileName = /playwright_chromiumdev_profile-\w+$/

/**
 * Holds an empty file named after each profile. The profiles stay in the temporary folder, because a Chromium
 * that is a snap may not write to a hidden one.
 */
export const notesFolder = (data: string): string => join(data, 'chromium')

export async function noteProfile(data: string, browser: Browser): Promise<void> {
  const cdp = await browser.newBrowserCDPSession()
  const { arguments: args } = await cdp.send('Browser.getBrowserCommandLine')
  await cdp.detach()
  mkdirSync(notesFolder(data), { recursive: true })
  for (const name of args.flatMap((arg) => profileName.exec(arg) ?? [])) {
    writeFileSync(join(notesFolder(data), name), '')
  }
}

/** A data folder has one runner, so what is noted there when it starts is in use no longer. */
export async function clearProfiles(data: string): Promise<void> {
  const notes = notesFolder(data)
  for (const name of existsSync(notes) ? readdirSync(notes) : []) {
    if (profileName.test(name))
      await rm(join(tmpdir(), name), { recursive: true, force: true, maxRetries: 5 })
    await rm(join(notes, name), { recursive: true, force: true })
  }
}
