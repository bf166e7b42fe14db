import type { ITheme } from '@xterm/xterm'
import type { Theme } from '../../ui/state/theme.ts'

const ansi: Record<Theme, ITheme> = {
  light: {
    black: '#24262d',
    red: '#c62f3b',
    green: '#1a7f4b',
    yellow: '#8f6400',
    blue: '#1f62c4',
    magenta: '#8a3fc2',
    cyan: '#0d7a80',
    white: '#b9bbc4',
    brightBlack: '#6c6e7a',
    brightRed: '#d9434e',
    brightGreen: '#1f9158',
    brightYellow: '#a87600',
    brightBlue: '#3578dc',
    brightMagenta: '#9e56d4',
    brightCyan: '#128d94',
    brightWhite: '#e4e4e8',
    selectionBackground: '#4f5bd540',
  },
  dark: {
    black: '#2b2d33',
    red: '#f4747c',
    green: '#4cc38a',
    yellow: '#e5c06b',
    blue: '#62a8f8',
    magenta: '#c89bf5',
    cyan: '#52c5cc',
    white: '#c9cbd2',
    brightBlack: '#7b7d89',
    brightRed: '#ff949a',
    brightGreen: '#7fdcab',
    brightYellow: '#f5d68c',
    brightBlue: '#8fc2ff',
    brightMagenta: '#dbb9ff',
    brightCyan: '#84dde2',
    brightWhite: '#ffffff',
    selectionBackground: '#8f98f750',
  },
}

export const token = (name: string, at: Element = document.documentElement): string =>
  getComputedStyle(at).getPropertyValue(name).trim()

/** Call it once the theme is in force at that element, since it reads the tokens there. */
export function paletteOf(theme: Theme, at?: Element): ITheme {
  const [background, foreground] = [token('--surface', at), token('--text', at)]
  return { ...ansi[theme], background, foreground, cursor: foreground, cursorAccent: background }
}
