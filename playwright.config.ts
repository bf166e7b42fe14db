import { defineConfig } from '@playwright/test'
import { findProgram } from './e2e/support/needs.ts'

export default defineConfig({
  testDir: 'e2e/journeys',
  // A journey mostly waits on one page's single thread, and each has a server and folders of its own.
  workers: 2,
  retries: 0,
  forbidOnly: process.env.CI === 'true',
  reporter: 'list',
  // Generous, because they only bound a hang: journeys wait for conditions and never assert on time.
  timeout: 180_000,
  expect: { timeout: 30_000 },
  use: {
    actionTimeout: 30_000,
    viewport: { width: 1440, height: 900 },
    // The Canvas's camera then jumps, so that a position which a journey has read stays true.
    contextOptions: { reducedMotion: 'reduce' },
    screenshot: 'only-on-failure',
    // The shell draws no browser window around each page, which is much less work. With none, Playwright uses its own.
    launchOptions: {
      executablePath:
        process.env.WIREROOM_CHROMIUM || findProgram('chromium-headless-shell') || findProgram('chromium'),
    },
  },
})
