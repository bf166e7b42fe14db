// What a sandbox's plan shows of a real folder.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { Mounts } from './mounts.ts'

/** A hidden home that holds a writable project and Wireroom's data. */
function plan() {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'wireroom-mounts-')))
  onTestFinished(() => rmSync(home, { recursive: true }))
  const at = (path: string) => join(home, path)
  for (const folder of ['project/.git/hooks', 'data/runner', '.ssh', '.nvm/bin'])
    mkdirSync(at(folder), { recursive: true })
  const mounts = new Mounts()
  mounts.add('empty', home)
  mounts.forbid(at('data'))
  mounts.add('write', at('project'))
  mounts.distrust(at('project'))
  return { mounts, at, access: (...paths: string[]) => paths.map((path) => mounts.accessAt(at(path))) }
}

test('showing a toolchain reveals it alone, and never the data, the whole home or less than before', () => {
  const { mounts, at, access } = plan()
  mounts.show(at('.nvm/bin'), at('data/runner'), at(''), at('project/.git'))
  expect(access('.nvm/bin/node', '.ssh', 'data/runner', 'project/.git')).toEqual([
    'read',
    'empty',
    'empty',
    'write',
  ])
})

test("a link that an agent could have planted shows nothing, and the user's own is followed", () => {
  const { mounts, at, access } = plan()
  symlinkSync(at('.ssh'), at('project/bin'))
  symlinkSync(at('project/bin'), at('indirect'))
  symlinkSync(at('.nvm/bin'), at('tools'))
  mounts.show(at('project/bin'), at('indirect'), at('tools'))
  expect(access('.ssh', '.nvm/bin')).toEqual(['empty', 'read'])
  expect(mounts.links()).toEqual([[at('tools'), at('.nvm/bin')]])
})

test('each writable folder above a read-only one is pinned, so that renaming it frees no path', () => {
  const { mounts, at } = plan()
  expect(mounts.pins()).toEqual([])
  mounts.add('read', at('project/.git/hooks'))
  expect(mounts.pins()).toEqual([at('project/.git')])
})
