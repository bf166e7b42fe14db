import { execFileSync, spawnSync } from 'node:child_process'
import { chmodSync, mkdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { nodePath } from '@wireroom/node/node-path'
import { afterAll, expect, test } from 'vitest'
import { run } from '../support/command.ts'
import { needs } from '../support/needs.ts'
import { Wireroom } from '../support/wireroom.ts'

const token = 'wr_runner_0123456789abcdef'
const forAgents = { ANTHROPIC_API_KEY: 'dummy', CODEX_HOME: '/codex', NO_PROXY: 'localhost' }
const place = new Wireroom({ WIREROOM_RUNNER_TOKEN: token, ...forAgents })
place.env.XDG_CONFIG_HOME = join(place.home, '100% [mine]')
const awkward = `Café "50%i" $HOME <a&b> \\n`
const [project, data] = [join(place.root, awkward), join(place.root, `data ${awkward}`)]
mkdirSync(project)
afterAll(() => place.dispose())

const runner = ['runner', `../${awkward}`, '--sync', 'https://localhost:8443', '--data', `../data ${awkward}`]
async function write(...args: string[]): Promise<string[]> {
  const { stdout, stderr } = await run(place, 'service', ...args, '--json')
  expect(stderr).toBe('')
  return JSON.parse(stdout).files
}

test.runIf(needs('systemd-analyze'))('systemd reads back the very folder and settings', async () => {
  const [unit, variables] = await write(...runner, '--manager', 'systemd')
  expect(unit).toMatch(/\/wireroom-runner-cafe-50-i-home-a-b-n\.service$/)
  const verify = (level: string) =>
    spawnSync('systemd-analyze', ['verify', unit], {
      env: { ...place.env, SYSTEMD_LOG_LEVEL: level },
      encoding: 'utf8',
    })
  expect(verify('warning')).toMatchObject({ status: 0, stderr: '' })
  // At this level it prints what it parsed, quoted for a shell. `$$` becomes `$` only at the start.
  const parsed = verify('debug').stdout
  const words = execFileSync('sh', ['-c', `printf '%s\\n' ${parsed.match(/Command Line: (.*)/)[1]}`])
  expect(`${words}`.replace('$$', '$')).toBe(`${[nodePath, place.cli, 'runner', project].join('\n')}\n`)
  expect(parsed).toContain(`EnvironmentFile: ${variables.replace('[', '\\[')}`)

  expect([readFileSync(unit, 'utf8').includes(token), statSync(variables).mode & 0o777]).toEqual([
    false,
    0o600,
  ])
  // Within double quotes, systemd's rules for this file are the shell's.
  const read = '. "$0"; printf "%s\\n" "$WIREROOM_DATA" "$WIREROOM_SYNC" "$WIREROOM_RUNNER_TOKEN"'
  expect(`${execFileSync('sh', ['-c', read, variables])}`).toBe(`${data}\nhttps://localhost:8443\n${token}\n`)
})

test.runIf(needs('python3'))('a property list reads back the same, and is private', async () => {
  const [plist] = await write(...runner, '--manager', 'launchd')
  const read = 'import json, plistlib, sys; print(json.dumps(plistlib.load(open(sys.argv[1], "rb"))))'
  expect(JSON.parse(`${execFileSync('python3', ['-c', read, plist])}`)).toMatchObject({
    ProgramArguments: [nodePath, place.cli, 'runner', project],
    EnvironmentVariables: { WIREROOM_DATA: data, WIREROOM_RUNNER_TOKEN: token, ...forAgents },
  })
  expect(statSync(plist).mode & 0o777).toBe(0o600)
})

test('a service is for `up` unless told otherwise, and replaces another only with --force', async () => {
  const [, variables] = await write('--manager', 'systemd', '--port', '4001')
  expect(variables).toMatch(/wireroom-up-project\.env$/)
  expect((await run(place, 'service', '--manager', 'systemd', '--port', '4002')).stderr).toContain('--force')
  chmodSync(variables, 0o644)
  await write('--manager', 'systemd', '--port', '4002', '--force', '--unconfined')
  expect(readFileSync(variables, 'utf8')).toContain('WIREROOM_UNCONFINED="1"')
  expect(readFileSync(variables, 'utf8')).toMatch(/^WIREROOM_PORT="4002"$.*^WIREROOM_QUIET="1"$/ms)
  expect(statSync(variables).mode & 0o777).toBe(0o600)
})
