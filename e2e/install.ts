// `npx tsx e2e/install.ts [git] [tarball]`: really installs the last commit outside the checkout, and tries it.
// Each way compiles SQLite twice and builds the page, which is too slow for `npm test`.
import { execFileSync } from 'node:child_process'
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { tryCommand } from './support/package.ts'
import { repository } from './support/wireroom.ts'

const gitUrl = `git+${pathToFileURL(join(repository, '.git'))}`
const npm = (cwd: string, ...args: string[]) => execFileSync('npm', args, { cwd, stdio: 'inherit' })

/** Each installs in an empty folder, and answers with the command's file. */
const ways: Record<string, (folder: string) => string> = {
  git(folder) {
    writeFileSync(join(folder, 'package.json'), '{}')
    npm(folder, 'install', gitUrl)
    return join(folder, 'node_modules/.bin/wireroom')
  },
  tarball(folder) {
    npm(folder, 'pack', gitUrl)
    const [tarball] = readdirSync(folder)
    npm(folder, 'install', '--global', '--prefix', folder, `./${tarball}`)
    return join(folder, 'bin/wireroom')
  },
}

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(ways)) {
  const install = ways[name]
  if (!install) throw new Error(`The ways are ${Object.keys(ways).join(' and ')}.`)
  const folder = mkdtempSync(join(tmpdir(), 'wireroom-install-'))
  try {
    const cli = install(folder)
    // Run as a shell would, so that a lost executable bit shows.
    execFileSync(cli, ['--version'])
    await tryCommand(cli)
    console.log(`Installed by ${name}, Wireroom serves its page, runs a shell and reads its manual.`)
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
}
