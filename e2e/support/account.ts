// What a browser keeps of a person, and how they leave it.
import type { Page } from '@playwright/test'

/** The Workspace of each copy of a Canvas that the browser holds. */
export async function copiesIn(page: Page): Promise<string[]> {
  const databases = await page.evaluate(() => indexedDB.databases())
  return databases.flatMap(({ name = '' }) => /^wireroom\/(.*)\//.exec(name)?.[1] ?? [])
}

/** Leaves an empty copy of a Workspace that the server does not know. */
export function leaveCopy(page: Page, workspace: string): Promise<void> {
  return page.evaluate(
    (name) =>
      new Promise<void>((left) => {
        const opening = indexedDB.open(name)
        opening.onsuccess = () => left(opening.result.close())
      }),
    `wireroom/${workspace}/first`,
  )
}

export async function pressSignOut(page: Page): Promise<void> {
  await page.getByRole('button', { name: 'Your account' }).click()
  await page.getByRole('menuitem', { name: 'Account settings' }).click()
  await page.getByRole('button', { name: 'Sign out' }).click()
}
