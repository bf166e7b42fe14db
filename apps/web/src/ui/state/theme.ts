import { useSyncExternalStore } from 'react'
import { Cell } from './cell.ts'
import { themeKey } from './theme-key.ts'

export type Theme = 'light' | 'dark'

const theme = new Cell<Theme>('light')
const system = globalThis.matchMedia?.('(prefers-color-scheme: dark)')
const systemTheme = (): Theme => (system.matches ? 'dark' : 'light')

function apply(): void {
  const current = (localStorage.getItem(themeKey) ?? systemTheme()) === 'dark' ? 'dark' : 'light'
  document.documentElement.dataset.theme = current
  theme.set(current)
}

// Absent while the page is exported.
if (system) {
  system.addEventListener('change', apply)
  addEventListener('storage', apply)
  apply()
}

/** Toggling back to the system's theme follows the system again. */
export function toggleTheme(): void {
  const next = theme.get() === 'dark' ? 'light' : 'dark'
  if (next === systemTheme()) localStorage.removeItem(themeKey)
  else localStorage.setItem(themeKey, next)
  apply()
}

/** The theme in force. The tokens on the root element have already changed when this does. */
export function useTheme(): Theme {
  return useSyncExternalStore(theme.subscribe, theme.get, () => 'light')
}
