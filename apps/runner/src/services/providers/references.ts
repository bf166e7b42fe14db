// The variables and addresses that settings refer to.
import type { Environment } from '../../platform/system/environment.ts'
import { stringsIn } from './settings-files.ts'

/** `${NAME}`, `${NAME:-default}`, `$NAME` and OpenCode's `{env:NAME}`. */
const reference = /\$\{(\w+)(?::-([^}]*))?\}|\$([A-Za-z_]\w*)|\{env:(\w+)\}/g

/** The sandbox sets these to its own proxy, which is the only way out. */
export const proxyVariable = /^(https?|all|no)_proxy$/i

export function variablesIn(...values: unknown[]): string[] {
  const matches = stringsIn(...values).flatMap((text) => [...text.matchAll(reference)])
  return matches.flatMap(([, braced, , bare, named]) => braced ?? bare ?? named ?? [])
}

export function expand(text: string, env: Environment): string {
  return text.replace(
    reference,
    (_, braced, fallback = '', bare, named) => env[braced ?? bare ?? named] || fallback,
  )
}

/** Patterns that match these names and no others. */
export const exactly = (names: string[]): RegExp[] =>
  [...new Set(names)].filter((name) => /^\w+$/.test(name)).map((name) => new RegExp(`^${name}$`))

/** The web addresses among the values, without paths or passwords. */
export function originsIn(env: Environment, ...values: unknown[]): string[] {
  const urls = stringsIn(...values).map((text) => expand(text, env))
  const web = urls.filter((url) => /^(http|ws)s?:\/\//i.test(url) && URL.canParse(url))
  return [...new Set(web.map((url) => new URL(url.replace(/^ws/i, 'http')).origin))]
}

export const valuesOf = (env: Environment, pattern: RegExp): string[] =>
  Object.entries(env).flatMap(([name, value]) => (pattern.test(name) ? value : []))

export const isOn = (value: string | undefined): boolean => /^(1|true|yes|on)$/i.test(value ?? '')
