// `npm run dev -- [DIR]`: the page reloads as you save, and the servers restart when their code changes.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { tmpdir, userInfo } from 'node:os'
import { join } from 'node:path'
import { bundleOptions } from './bundle-options.js'
import { bin, root, setUp } from './setup.js'

const pagePort = Number(process.env.PORT ?? 3000)
const syncPort = pagePort + 1
const upArguments = [
  ...['up', '--port', `${syncPort}`, '--public-url', `http://localhost:${pagePort}`, '--no-open'],
  ...['--data', join(tmpdir(), `wireroom-dev-${userInfo().username}`), ...process.argv.slice(2)],
]

await setUp({ turboArgs: ['--filter=!@wireroom/web'] })
const { context } = await import('esbuild')

const page = spawn(bin('next'), ['dev', '--port', `${pagePort}`, '--hostname', 'localhost'], {
  cwd: join(root, 'apps/web'),
  env: { ...process.env, NEXT_TELEMETRY_DISABLED: '1', WIREROOM_DEV_SYNC: `http://127.0.0.1:${syncPort}` },
  stdio: 'inherit',
})

/** @type {import('node:child_process').ChildProcess | undefined} */
let servers
let restarting = Promise.resolve()
/** @type {NodeJS.Timeout | undefined} */
let settling

/** One saved file can rebuild all three apps, which should make one restart. */
function restartSoon() {
  clearTimeout(settling)
  settling = setTimeout(() => {
    restarting = restarting.then(async () => {
      if (servers?.kill()) await once(servers, 'exit')
      const cli = join(root, 'apps/cli/dist/main.js')
      servers = spawn(process.execPath, [cli, ...upArguments], {
        cwd: process.env.INIT_CWD,
        stdio: 'inherit',
      })
    })
  }, 1000)
}

for (const app of ['cli', 'sync', 'runner']) {
  /** @type {import('esbuild').Plugin} */
  const restart = {
    name: 'restart',
    setup: (build) => build.onEnd(({ errors }) => void (errors.length === 0 && restartSoon())),
  }
  await (await context({ ...bundleOptions(join(root, 'apps', app)), plugins: [restart] })).watch()
}

for (const signal of ['SIGINT', 'SIGTERM']) {
  process.on(signal, () => {
    page.kill()
    servers?.kill()
    process.exit()
  })
}
