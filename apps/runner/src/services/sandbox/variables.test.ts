import { expect, test } from 'vitest'
import { ordinaryVariables } from './variables.ts'

test("a sandbox gets the toolchains' settings, with no secret and no way to the user's caches", () => {
  const kept = { PATH: '/usr/bin', GIT_AUTHOR_NAME: 'Owner', NODE_ENV: 'test' }
  const withheld =
    'AWS_PROFILE SOME_NEW_TOOL NODE_AUTH_TOKEN CARGO_REGISTRY_TOKEN UV_PUBLISH_PASSWORD CARGO_HOME npm_config_cache'
  const env = {
    ...kept,
    ...Object.fromEntries(withheld.split(' ').map((name) => [name, 'x'])),
    PIP_INDEX_URL: 'https://owner:hunter2@pypi.example/simple',
  }
  expect(ordinaryVariables(env)).toEqual({ ...kept, PIP_INDEX_URL: 'https://pypi.example/simple' })
})
