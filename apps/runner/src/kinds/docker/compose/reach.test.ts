import { mkdirSync, mkdtempSync, realpathSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { isRefusal } from '@wireroom/rules'
import { afterAll, expect, test } from 'vitest'
import { parse } from 'yaml'
import { Bounds } from '../bounds.ts'
import { Inputs } from './inputs.ts'
import type { ComposeProgram } from './program.ts'
import { reachOf } from './reach.ts'

const top = realpathSync(mkdtempSync(join(tmpdir(), 'wireroom-compose-')))
const folder = join(top, 'project')
mkdirSync(join(folder, 'sub'), { recursive: true })
mkdirSync(join(top, 'other'))
symlinkSync('../other', join(folder, 'link'))
symlinkSync('../../other/absent', join(folder, 'sub/dangling'))
afterAll(() => rmSync(top, { recursive: true }))

const bounds = new Bounds(folder, [join(folder, 'run/engine.sock')])
const reach = (project: object) =>
  reachOf({ ...project }, { bounds, folder, protectedPaths: [], backedVolumes: ['shop_backed'] })
const withService = (settings: string) => ({ services: { web: parse(`{${settings}}`) } })

test.each([
  'image: postgres:17, ports: ["5432:5432"], cap_drop: [ALL], privileged: false, cap_add: [], x-note: a',
  `volumes: ["${folder}/sub:/a:ro", "data:/b", /c, {type: tmpfs, target: /d}, {type: bind, source: ./new}]`,
  'network_mode: "service:db", ipc: shareable, security_opt: ["no-new-privileges:true"], volumes_from: [db]',
  'build: {context: sub, dockerfile: ../Dockerfile, cache_from: [shop], additional_contexts: {a: "service:db"}}',
  'logging: {driver: json-file}, deploy: {resources: {limits: {cpus: 1}}}, post_start: [{command: a}]',
])('%s stays inside', (settings) => expect(reach(withService(settings))).toEqual([]))

test.each([
  'privileged: true',
  'cap_add: [SYS_ADMIN]',
  'devices: [/dev/fuse]',
  'security_opt: ["seccomp:unconfined"]',
  ...['network_mode', 'pid', 'ipc', 'uts', 'cgroup', 'userns_mode'].map((key) => `${key}: host`),
  'pid: "container:other"',
  'volumes_from: ["container:other"]',
  'use_api_socket: true',
  'provider: {type: program}',
  'not_invented_yet: 1',
  'post_start: [{command: a, privileged: true}]',
  'deploy: {resources: {reservations: {devices: [{capabilities: [gpu]}]}}}',
  'logging: {driver: syslog}',
  'image: "docker-archive:/a.tar"',
  ...[
    '/',
    '..',
    `${folder}-2`,
    './link',
    './link/../x',
    './sub/dangling',
    './.git/hooks',
    './run',
    `/proc/self/root${folder}`,
  ].map((source) => `volumes: ["${source}:/a"]`),
  'volumes: [{type: bind, source: link}]',
  'volumes: [{type: volume, source: /etc}]',
  'build: ../other',
  'build: "git@example.com:a/b.git"',
  'build: {context: sub, dockerfile: dangling}',
  'build: {context: sub, additional_contexts: {a: ../other}}',
  'build: {context: sub, ssh: [default]}',
  'build: {context: sub, network: host}',
  'build: {context: sub, cache_to: ["type=local,dest=/a"]}',
])('%s needs approval', (settings) => expect(reach(withService(settings))).toHaveLength(1))

test.each([
  'volumes: {a: {driver_opts: {type: none, o: bind, device: /}}}',
  'volumes: {a: {driver: sshfs}}',
  'volumes: {a: {external: true, name: /etc}}',
  'volumes: {backed: {}}',
  'networks: {a: {external: true, name: host}}',
  'networks: {host: {external: true}}',
  'networks: {a: {driver: macvlan}}',
  'secrets: {a: {file: link/key}}',
  'configs: {a: {file: /etc/hosts}}',
])('%s needs approval', (text) => expect(reach(parse(text))).toHaveLength(1))

function inputsOf(text: string, inner = '') {
  writeFileSync(join(folder, 'compose.yaml'), text)
  writeFileSync(join(folder, 'sub/inner.yaml'), inner)
  // No path here has a variable in it, so Compose is not needed.
  const program = { interpolate: async () => [] } as unknown as ComposeProgram
  return Inputs.of({ files: [join(folder, 'compose.yaml')], dotEnvs: [] }, folder, bounds, program)
}

test.each([
  [
    0,
    'services: {a: {env_file: [sub/a.env], extends: {file: sub/inner.yaml}}}',
    'services: {b: {env_file: b.env}}',
  ],
  [0, 'include: [sub/inner.yaml]', 'services: {b: {env_file: ../.env}}'],
  [0, 'services: {a: {environment: {env_file: /a}}}', ''],
  [1, 'services: {a.b: {env_file: [{path: ../a.env}]}}', ''],
  [1, 'services: {a: {label_file: link/a}}', ''],
  [1, 'x: &x {env_file: /a}\nservices: {a: {<<: [*x]}}', ''],
  [1, 'x: &x env_file\nservices: {a: {*x : /a}}', ''],
  [1, 'services: {}\n---\nservices: {a: {"env_\\x66ile": /a}}', ''],
  [1, 'services: {a: {extends: {file: ../a.yaml}}}', ''],
  [1, 'services: {a: {extends: {file: sub/inner.yaml}}}', 'services: {b: {env_file: dangling}}'],
  [1, 'include: [{path: sub/inner.yaml, env_file: /a}]', ''],
  [1, 'include: [sub/inner.yaml]', 'services: {b: {env_file: $NAME}}'],
  [1, 'include: ["oci://example.com/a"]', ''],
])('%i files outside are read by %s', async (count, text, inner) => {
  expect(await inputsOf(text, inner)).toHaveProperty('reasons.size', count)
})

test.each(['# a\u2028include: [/a]', '!!binary aW5jbHVkZQ==: [/a]', 'a: &a [*a]', 'a: ['])(
  '%j is refused, as parsers may disagree on it',
  async (text) => expect(isRefusal(await inputsOf(text))).toBe(true),
)

test('a file that was swapped and put back has changed', async () => {
  const inputs = (await inputsOf('include: [sub/inner.yaml]')) as Inputs
  expect(inputs.hasChanged).toBe(false)
  await expect
    .poll(() => {
      renameSync(join(folder, 'sub'), join(folder, 'aside'))
      renameSync(join(folder, 'aside'), join(folder, 'sub'))
      return inputs.hasChanged
    })
    .toBe(true)
})
