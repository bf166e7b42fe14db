// The flags that several commands share.
import { InvalidArgumentError, Option } from 'commander'
import { defaultDataFolder } from './folders.ts'

export const dataOption = () =>
  new Option('--data <dir>', 'where Wireroom keeps its data')
    .env('WIREROOM_DATA')
    .default(defaultDataFolder())

export const portOption = () =>
  new Option('--port <number>', 'the port to listen on, or 0 for a free one (default: the last one used)')
    .env('WIREROOM_PORT')
    .argParser((text) => {
      if (/^\d+$/.test(text.trim()) && Number(text) <= 65_535) return Number(text)
      throw new InvalidArgumentError('Give a number from 0 to 65535.')
    })

export const hostOption = () =>
  new Option('--host <address>', 'the address to listen on (default: 127.0.0.1)')
    .env('WIREROOM_HOST')
    .argParser((text) => {
      // Node takes an empty address to mean every interface.
      if (text.trim() === '') throw new InvalidArgumentError('Give an address, such as 127.0.0.1 or 0.0.0.0.')
      return text.trim().replace(/^\[(.*)\]$/, '$1')
    })

export const publicUrlOption = () =>
  new Option('--public-url <url>', 'the address that people use, when a proxy stands in front')
    .env('WIREROOM_PUBLIC_URL')
    .argParser((text) => {
      const url = URL.canParse(text) ? new URL(text) : undefined
      if (url && /^https?:$/.test(url.protocol) && url.pathname === '/') return url.origin
      throw new InvalidArgumentError('Give an address with no path, such as https://wireroom.example.com.')
    })
