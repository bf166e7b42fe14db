// The flags that several commands share.

import { type SyncBackends, syncBackends } from '@wireroom/protocol'
import { type Command, InvalidArgumentError, Option } from 'commander'
import { z } from 'zod'
import { Failure } from './failure.ts'
import { defaultDataFolder } from './folders.ts'

export const dataOption = () =>
  new Option('--data <dir>', 'where Wireroom keeps its data').default(defaultDataFolder())

export const portOption = () =>
  new Option(
    '--port <number>',
    'the port to listen on, or 0 for a free one (default: the last one used)',
  ).argParser((text) => {
    if (/^\d+$/.test(text.trim()) && Number(text) <= 65_535) return Number(text)
    throw new InvalidArgumentError('Give a number from 0 to 65535.')
  })

export const hostOption = () =>
  new Option('--host <address>', 'the address to listen on (default: 127.0.0.1)').argParser((text) => {
    // Node takes an empty address to mean every interface.
    if (text.trim() === '') throw new InvalidArgumentError('Give an address, such as 127.0.0.1 or 0.0.0.0.')
    return text.trim().replace(/^\[(.*)\]$/, '$1')
  })

export const publicUrlOption = () =>
  new Option('--public-url <url>', 'the address that people use, when a proxy stands in front').argParser(
    originOf,
  )

const proxyAddress = z.union([z.literal('loopback'), z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6()])

const trustProxyOption = () =>
  new Option('--trust-proxy <addresses>', 'the proxies whose X-Forwarded-For is believed').argParser(
    (text) => {
      const addresses = text
        .toLowerCase()
        .split(/[\s,]+/)
        .filter(Boolean)
      if (addresses.every((each) => proxyAddress.safeParse(each).success && !each.endsWith('/0')))
        return addresses
      throw new InvalidArgumentError(
        'Give addresses or ranges with commas between, such as loopback,10.0.0.0/8.',
      )
    },
  )

/** Commander's own error would repeat the URL, password and all. */
export const backendOption = (name: keyof SyncBackends, description: string) =>
  new Option(`--${name} <url>`, description).argParser((text) => {
    const { data, error } = syncBackends.shape[name].safeParse(text)
    if (error) throw new Failure(error.issues[0]?.message)
    return data
  })

export const logLevelOption = () =>
  new Option('--log-level <level>', 'how much to log (default: warn)').choices([
    'trace',
    'debug',
    'info',
    'warn',
    'error',
    'fatal',
    'silent',
  ])

/** A server's address. The one that a browser shows, with `?w=`, will do. */
export function originOf(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined
  if (url && /^https?:$/.test(url.protocol) && url.pathname === '/') return url.origin
  throw new InvalidArgumentError('Give an address with no path, such as https://wireroom.example.com.')
}

/** What `up` and `sync` both take. */
export const withServerOptions = (command: Command) =>
  command
    .addOption(portOption())
    .addOption(hostOption())
    .addOption(dataOption())
    .addOption(publicUrlOption())
    .addOption(trustProxyOption())
    .addOption(logLevelOption())
    .option('--no-open', 'do not open a browser')
    .option('--quiet', 'print no sign-in link')
    .option('--detach', 'keep running in the background')
    .option('--json', "print one line of JSON when ready, with an owner's API token")
