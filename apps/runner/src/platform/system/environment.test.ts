import { expect, test } from 'vitest'
import { withoutOurs } from './environment.ts'

test("what npm and a parent agent added is left out, and the user's own settings stay", () => {
  const own = { NPM_CONFIG_CACHE: '/cache', CLAUDE_CODE_USE_BEDROCK: '1', CODEX_HOME: '/codex' }
  const env = withoutOurs({
    ...own,
    npm_package_json: '/src/wireroom/package.json',
    npm_config_prefix: '/usr',
    INIT_CWD: '/project',
    CLAUDECODE: '1',
    CODEX_THREAD_ID: 'thread',
    WIREROOM_RUNNER_TOKEN: 'secret',
    PATH: '/src/wireroom/node_modules/.bin:/node_modules/.bin:/npm/node-gyp-bin:/tools/node_modules/.bin:/bin',
  })
  expect(env).toEqual({ ...own, PATH: '/tools/node_modules/.bin:/bin' })
})
