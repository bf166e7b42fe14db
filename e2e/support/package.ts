// Wireroom as npm hands it to a user.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { repository, Wireroom } from './wireroom.ts'

/** Packs what is built, unpacks it in `folder`, and answers with the command's file. */
export function unpackPackage(folder: string): string {
  const pack = ['pack', '--ignore-scripts', '--json', '--pack-destination', folder]
  const [{ filename }] = JSON.parse(execFileSync('npm', pack, { cwd: repository, encoding: 'utf8' }))
  execFileSync('tar', ['-xzf', filename], { cwd: folder })
  const installed = join(folder, 'package')
  const { bin, dependencies } = JSON.parse(readFileSync(join(installed, 'package.json'), 'utf8'))
  // Linked, because installing them would compile SQLite again.
  mkdirSync(join(installed, 'node_modules'))
  for (const name of Object.keys(dependencies)) {
    symlinkSync(join(repository, 'node_modules', name), join(installed, 'node_modules', name))
  }
  return join(installed, bin.wireroom)
}

/** Throws unless this copy of the command serves its page, runs a shell and reads its manual. */
export async function tryCommand(cli: string): Promise<void> {
  const wireroom = new Wireroom()
  wireroom.cli = cli
  try {
    await wireroom.start()
    assert.match((await wireroom.request('GET /')).body, /<html/)
    const ids = await wireroom.build({ Agent: 'agent', Shell: 'terminal' }, 'Agent - Shell')
    const agent = await wireroom.actAs(ids.Agent)
    const ran = await agent.call('terminal_run', { node: ids.Shell, command: 'echo $((6 * 7))' })
    assert.deepEqual([ran.output.trim(), ran.exitCode], ['42', 0])
    assert.match((await agent.call('docs_read', { page: 'limits' })).text, /^# Limits/)
  } finally {
    await wireroom.dispose()
  }
}
