// `npm start -- ARGS` is `wireroom up ARGS`, run in this process so that signals reach it.
import { setUp } from './setup.js'

await setUp()
process.chdir(process.env.INIT_CWD ?? '.')
process.argv.splice(2, 0, 'up')
await import(new URL('../apps/cli/dist/main.js', import.meta.url).href)
