// The set-up scripts with the real npm, in a checkout so small that it needs no registry.
import { execFileSync, spawnSync } from 'node:child_process'
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { spawn } from 'node-pty'
import { expect, onTestFinished, test } from 'vitest'
import { repository } from '../support/wireroom.ts'

/** Its one dependency is the build tool. `postinstall` takes the place of compiling. */
function checkout(postinstall: string) {
  const cwd = mkdtempSync(join(tmpdir(), 'wireroom-checkout-'))
  onTestFinished(() => rmSync(cwd, { recursive: true }))
  function write(path: string, text = '') {
    mkdirSync(dirname(join(cwd, path)), { recursive: true })
    writeFileSync(join(cwd, path), text, { mode: 0o755 })
  }
  cpSync(join(repository, 'scripts'), join(cwd, 'scripts'), { recursive: true })
  write(
    'package.json',
    JSON.stringify({ type: 'module', scripts: { postinstall }, dependencies: { turbo: 'file:tool' } }),
  )
  write('tool/package.json', JSON.stringify({ name: 'turbo', version: '1.0.0', bin: 'run' }))
  write('tool/run', '#!/bin/sh\necho Chatter\n')
  const env = {
    PATH: process.env.PATH,
    HOME: cwd,
    npm_config_offline: 'true',
    npm_config_audit: 'false',
    npm_config_update_notifier: 'false',
  }
  execFileSync('npm', ['install', '--package-lock-only', '--ignore-scripts'], { cwd, env })
  return { options: { cwd, env }, write }
}

test('a log gets plain lines for each step, without its output, and only the first start installs', () => {
  const { options } = checkout('echo Chatter')
  function start() {
    const { status, stdout, stderr } = spawnSync(process.execPath, ['scripts/build.js'], {
      ...options,
      encoding: 'utf8',
    })
    expect({ status, stdout }).toEqual({ status: 0, stdout: '' })
    // A slow machine also gets lines of progress.
    return stderr.replace(/^ {2}\d+:\d\d {2}(?:(done\n)|.*\n)/gm, '$1')
  }
  const building = 'Building what has changed.\ndone\n'
  expect(start()).toBe(
    `Installing dependencies. The first time, this takes a few minutes.\ndone\n${building}`,
  )
  expect(start()).toBe(building)
})

test('a terminal shows how far the install is, and what to do when compiling fails', async () => {
  const { options, write } = checkout(
    'until [ -e fail ]; do sleep 0.1; done; echo "gyp ERR! find Python"; exit 7',
  )
  const terminal = spawn(process.execPath, ['scripts/build.js'], options)
  onTestFinished(() => terminal.kill())
  let shown = ''
  terminal.onData((text) => {
    shown += text
  })
  const ended = new Promise((resolve) => terminal.onExit(resolve))

  await expect.poll(() => shown).toMatch(/\[K {2}\d+:\d\d {2}1 of 1 packages/)
  write('node_modules/better-sqlite3/build/Makefile')
  await expect.poll(() => shown).toMatch(/packages\r.\[K {2}\d+:\d\d {2}compiling SQLite/)
  write('fail')
  expect(await ended).toMatchObject({ exitCode: 7 })
  await expect.poll(() => shown).toMatch(/ {2}failed\r\n.*gyp ERR! find Python.*need a C\+\+ compiler/s)
})
