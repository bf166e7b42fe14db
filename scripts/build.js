// `npm run build`, and npm's `prepare`. Other arguments go to turbo: `--filter=!@wireroom/web` skips the page.
import { setUp } from './setup.js'

const args = process.argv.slice(2)
await setUp({
  installed: args.includes('--installed') && process.env.npm_command !== 'pack',
  turboArgs: args.filter((arg) => arg !== '--installed'),
})
