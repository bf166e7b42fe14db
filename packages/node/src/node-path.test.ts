import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { lastingPathTo } from './node-path.ts'

const root = realpathSync(mkdtempSync(join(tmpdir(), 'wireroom-')))
afterAll(() => rmSync(root, { recursive: true }))

function make(name: string, target?: string): string {
  const path = join(root, name)
  mkdirSync(dirname(path), { recursive: true })
  if (target) symlinkSync(target, path)
  else writeFileSync(path, '')
  return path
}

test("Homebrew's Node is named by the link that an upgrade keeps, even off the PATH", () => {
  const program = make('Cellar/node@22/22.1.0/bin/node')
  const link = make('opt/node@22', join(root, 'Cellar/node@22/22.1.0'))
  expect(lastingPathTo(program)).toBe(join(link, 'bin/node'))
})

test("a link on the PATH counts, unless it is one shell's or leads to another Node", () => {
  const program = make('versions/22.1.0/node')
  const unfit = [make('fnm_multishells/1/node', program), make('other/node')].map(dirname).join(':')
  const link = make('bin/node', program)
  expect(lastingPathTo(program, unfit)).toBe(program)
  expect(lastingPathTo(program, `${unfit}:${dirname(link)}`)).toBe(link)
})
