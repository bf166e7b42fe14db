// What a Browser Node may open.
import { type Refusal, refuse } from '@wireroom/rules'

/** An address as people type it. With no scheme, a host with a port, or a local one, is http. */
export function parseAddress(typed: string): URL | Refusal {
  const text = typed.trim()
  const hasScheme = /^[a-z][a-z\d+.-]*:(?!\d+([/?#]|$))/i.test(text)
  const isLocal = /^(([^/?#]*\.)?localhost|[\d.]+|\[.*\]|[^/?#]*:\d+)([/?#]|$)/i.test(text)
  const whole = hasScheme ? text : `${isLocal ? 'http' : 'https'}://${text}`
  if (text.startsWith('/') || !URL.canParse(whole))
    return refuse('invalid', `"${text.slice(0, 200)}" is not a web address.`)
  const url = new URL(whole)
  return /^https?:$/.test(url.protocol)
    ? url
    : refuse('forbidden', 'A Browser Node opens only http and https addresses.')
}

/** For showing to everyone. Chromium remembers the name and password for the site. */
export const withoutSignIn = (address: string): string =>
  Object.assign(new URL(address), { username: '', password: '' }).href
