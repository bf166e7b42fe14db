// How Playwright launches Chromium: the one that WIREROOM_CHROMIUM names, the system's, or else its own.
import type { LaunchOptions } from '@playwright/test'
import { findProgram } from './needs.ts'

const named = process.env.WIREROOM_CHROMIUM

/** The browser that people use, with its PDF viewer. */
export const wholeChromium: LaunchOptions = {
  executablePath: named || findProgram('chromium'),
  channel: 'chromium',
}

/** Draws no browser window around each page, which is much less work. */
export const headlessShell: LaunchOptions = {
  executablePath: named || findProgram('chromium-headless-shell') || findProgram('chromium'),
}
