import { readFileSync } from 'node:fs'
import type { Command } from 'commander'
import { afterEach, expect, test, vi } from 'vitest'
import { program } from '../command-line.ts'
import { CommandWithVariables, variablesOf } from './variables.ts'

afterEach(() => void vi.unstubAllEnvs())

const below = (command: Command): Command[] => command.commands.flatMap((each) => [each, ...below(each)])

test('every flag of every command has a variable, and the manual has both', () => {
  const manual = readFileSync(new URL('../../../../docs/cli.md', import.meta.url), 'utf8')
  const backups = readFileSync(new URL('../../../../docs/backups.md', import.meta.url), 'utf8')
  const demosOwn = ['--data', '--host', '--public-url', '--detach']
  for (const command of below(program)) {
    expect(manual).toContain(`wireroom ${command.name()}`)
    for (const { long = '', envVar = '' } of command.options) {
      const prefix = command.name() === 'demo' && demosOwn.includes(long) ? 'WIREROOM_DEMO' : 'WIREROOM'
      expect(envVar).toBe(prefix + long.slice(1).replaceAll('-', '_').toUpperCase())
      expect(manual + backups, long).toContain(long)
    }
  }
})

function parse(variables: Record<string, string>, ...flags: string[]): Command {
  vi.unstubAllEnvs()
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value)
  const root = new CommandWithVariables()
  const command = root.command('go').option('--public-url <url>').option('--no-open').option('--json')
  command.action(() => {})
  root.parse(['go', ...flags], { from: 'user' })
  return command
}

test('a flag beats its variable, an empty variable is unset, and a switch can be off', () => {
  const set = { WIREROOM_PUBLIC_URL: 'one', WIREROOM_NO_OPEN: 'True', WIREROOM_JSON: '1' }
  expect(parse(set).opts()).toEqual({ publicUrl: 'one', open: false, json: true })
  expect(variablesOf(parse(set, '--public-url', 'two'))).toEqual({
    ...set,
    WIREROOM_PUBLIC_URL: 'two',
    WIREROOM_NO_OPEN: '1',
  })
  const unset = { WIREROOM_PUBLIC_URL: '', WIREROOM_NO_OPEN: 'false', WIREROOM_JSON: '0' }
  expect(parse(unset).opts()).toEqual({ open: true })
  expect(() => parse({ WIREROOM_JSON: 'perhaps' })).toThrow('WIREROOM_JSON is a switch')
})
