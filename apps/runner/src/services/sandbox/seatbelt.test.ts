import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { machineMounts } from './machine.ts'
import { inSeatbelt, listeningPortsIn, seatbeltProfile } from './seatbelt.ts'

const root = realpathSync(mkdtempSync(join(tmpdir(), 'wireroom-')))
const home = join(root, 'home')
const data = join(home, 'Library/Application Support/wireroom')
const project = join(home, 'my "shop"')
const at = {
  key: join(home, '.ssh/id'),
  node: join(home, '.nvm/bin/node'),
  settings: join(home, '.claude/settings.json'),
  source: join(project, 'src/app.ts'),
  schema: join(project, 'db/schema.sql'),
  secrets: join(data, 'secrets.db'),
  cached: join(data, 'caches/npm/package'),
}
for (const [name, path] of Object.entries(at)) {
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, name)
}
afterAll(() => rmSync(root, { recursive: true }))

const mounts = machineMounts({ HOME: home }, [data])
mounts.add('write', project)
mounts.add('read', at.schema)
mounts.add('empty', dirname(at.settings))
mounts.add('copy', at.settings)
mounts.show(join(home, '.nvm'))
mounts.put('write', dirname(at.cached), join(home, '.npm'))
const seatbelt = { home, scratch: join(data, 'homes/one'), closedPorts: [5432] }

/** Reads the profile as Seatbelt does: of the rules that match, the last one decides. */
function allows(profile: string, operation: string, target: string): boolean {
  const verdicts = profile.split('\n').flatMap((line) => {
    const [, verdict, operations = '', filter, quoted = '""'] =
      /^\((allow|deny) ([\w* -]+?)(?: \((subpath|literal|remote ip) (".*")\))?\)$/.exec(line) ?? []
    const named = JSON.parse(quoted)
    const isNamed = operations
      .split(' ')
      .some((each) => each === 'default' || new RegExp(`^${each.replace('*', '.*')}$`).test(operation))
    const within = {
      subpath: named.replace(/\/?$/, '/'),
      'remote ip': named.endsWith('*') && named.slice(0, -1),
    }[filter]
    return verdict && isNamed && (!filter || target === named || (within && target.startsWith(within)))
      ? verdict
      : []
  })
  return verdicts.at(-1) === 'allow'
}

test('the profile shows and opens what the mounts do', () => {
  const profile = seatbeltProfile(mounts, seatbelt)
  const may = (operation: string) => Object.keys(at).filter((name) => allows(profile, operation, at[name]))
  expect(may('file-read-data')).toEqual(['node', 'settings', 'source', 'schema', 'cached'])
  expect(may('file-write-data')).toEqual(['source', 'cached'])
  expect([
    allows(profile, 'file-read-data', '/usr/bin/git'),
    allows(profile, 'file-write-data', '/usr/bin/git'),
  ]).toEqual([true, false])
  expect(['db', 'src'].map((folder) => allows(profile, 'file-write-unlink', join(project, folder)))).toEqual([
    false,
    true,
  ])
})

test("it dials only the loopback, and not the ports that were the user's at its start", () => {
  const profile = seatbeltProfile(mounts, seatbelt)
  const targets = [
    'localhost:3000',
    'localhost:5432',
    '203.0.113.2:443',
    '/private/var/run/docker.sock',
    join(project, 'dev.sock'),
  ]
  expect(targets.map((target) => allows(profile, 'network-outbound', target))).toEqual([
    true,
    false,
    false,
    false,
    true,
  ])
  const netstat = `Active Internet connections (including servers)
tcp4       0      0  127.0.0.1.5432         *.*                    LISTEN
tcp46      0      0  *.3000                 *.*                    LISTEN
tcp6       0      0  ::1.5432               *.*                    LISTEN
tcp4       0      0  192.168.1.2.50123      203.0.113.2.443        ESTABLISHED`
  expect(listeningPortsIn(netstat)).toEqual([5432, 3000])
})

test('what it runs first makes a home folder of links and copies', () => {
  const script =
    'cat ~/.nvm/bin/node ~/.npm/package ~/.claude/settings.json; echo changed > ~/.claude/settings.json; ls ~/.ssh 2>/dev/null; echo "$CHOSEN"'
  const command = {
    program: 'sh',
    args: ['-c', script],
    cwd: project,
    env: { PATH: '/usr/bin:/bin', HOME: home, CHOSEN: '!' },
  }
  const { args, env } = inSeatbelt(seatbelt, mounts, command, ['CHOSEN'])
  const [, , program = '', ...rest] = args
  expect(execFileSync(program, rest, { env, encoding: 'utf8' })).toBe('nodecachedsettings!\n')
  expect([readFileSync(at.settings, 'utf8'), env.CHOSEN]).toEqual(['settings', undefined])
})
