import { expect, test } from 'vitest'
import { hostIn } from './access-request.ts'
import { globalGitConfig, remotesIn } from './git-settings.ts'
import { hostsInVariables, publishedPorts } from './needs.ts'
import { addressesIn } from './registries.ts'
import { ordinaryVariables } from './variables.ts'

const settings = (pairs: Record<string, string>) =>
  Object.entries(pairs).map(([name, value]) => ({ scope: 'global', file: '', name, value }))

test.each([
  ['5432', 'localhost:5432'],
  [' 127.0.0.1:6379 ', 'localhost:6379'],
  ['[::1]:80', 'localhost:80'],
  ['Example.COM', 'example.com:443'],
  ['example.com:80', 'example.com:80'],
  ['postgres://me:pw@DB.internal/app', 'db.internal:5432'],
  ['[fd00::1]:22', '[fd00::1]:22'],
  ['two words', undefined],
  ['localhost:99999', undefined],
])('the host in %j', (written, host) => expect(hostIn(written)).toBe(host))

test("the local ports in a .env, without the project's own", () => {
  const lines = [
    'PORT=3000',
    'API=http://localhost:3000/api',
    'NEXTAUTH_URL=http://localhost:3001',
    "export DATABASE_URL = 'postgresql+asyncpg://me:pw@127.0.0.1/app' # local",
    'JDBC=jdbc:mysql://localhost:3307/app',
    'redis_port=6379',
    '# OLD_URL=redis://localhost:6380',
    'S3=https://s3.example',
    'KAFKA=localhost:9092',
  ]
  for (const ending of ['\n', '\r\n']) {
    expect(hostsInVariables(lines.join(ending))).toEqual(
      [5432, 3307, 6379, 9092].map((port) => `localhost:${port}`),
    )
  }
})

test('the ports that Compose publishes for pulled images', () => {
  const ports = [
    '5432:5432',
    '127.0.0.1:6380:6379',
    // biome-ignore lint/suspicious/noTemplateCurlyInString: Compose's own syntax
    '${MAIL:-1025}:25',
    '53:53/udp',
    9000,
    { target: 80, published: '8080' },
  ]
  const services = { db: { image: 'db', ports }, app: { build: '.', ports: ['3000:3000'] }, bare: null }
  expect(publishedPorts(JSON.stringify({ services }))).toEqual(
    [5432, 6380, 1025, 8080].map((port) => `localhost:${port}`),
  )
  expect(publishedPorts('services: [')).toEqual([])
})

test("a sandbox's variables are the toolchains', without logins or the user's own caches", () => {
  const kept = {
    PATH: '/bin',
    GOPROXY: 'https://go.example',
    GIT_AUTHOR_NAME: 'Owner',
    npm_config_registry: 'http://npm.example',
  }
  const secret = {
    NODE_AUTH_TOKEN: 'x',
    CARGO_REGISTRY_TOKEN: 'x',
    npm_config__auth: 'x',
    BUNDLE_GEMS__EXAMPLE: 'x',
    AWS_PROFILE: 'x',
  }
  expect(
    ordinaryVariables({
      ...kept,
      ...secret,
      GOPROXY: 'https://me@corp.example:pw@go.example',
      CARGO_HOME: '/c',
      npm_config_cache: '/n',
    }),
  ).toEqual(kept)
})

test('registries are found in settings, and comments and proxies are none', () => {
  const text =
    '; http://old.example\r\nproxy=http://proxy.example\r\nindex = "sparse+https://crates.example/index/"\r\n@a:registry=http://[::1]:4873'
  expect(addressesIn(text)).toEqual(['https://crates.example/index/', 'http://[::1]:4873'])
})

test("git's remotes are read as git reads them, and its settings lose their logins", () => {
  const all = settings({
    'remote.origin.url': 'git@forge.example:team/shop.git',
    'remote.short.url': 'work:shop',
    'remote.disk.url': '../shop.git',
    'url.https://work.example/.insteadof': 'work:',
  })
  expect(remotesIn(all)).toEqual(['ssh://git@forge.example/team/shop.git', 'https://work.example/shop'])
  const secrets = {
    'url.https://token@forge.example/.insteadof': 'https://forge.example/',
    'http.https://forge.example/.extraheader': 'x',
    'credential.helper': 'store',
  }
  expect(globalGitConfig(settings({ ...secrets, 'alias.hi': '!echo "a\\b"' }), [])).toBe(
    '[alias]\n\thi = "!echo \\"a\\\\b\\""\n',
  )
})
