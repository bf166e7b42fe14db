// Whether this copy of Wireroom can run here.
import { existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import type { Finding } from '@wireroom/protocol'
import { engines } from '../../../../../package.json'

export function examineInstallation(): Finding[] {
  const load = createRequire(import.meta.url)
  return [
    node(),
    native('better-sqlite3', (name) => new (load(name))(':memory:').close()),
    native('node-pty', load),
    page(),
  ]
}

function node(): Finding {
  const [found, least] = [process.versions.node, engines.node.replace('>=', '')]
  if (found.localeCompare(least, 'en', { numeric: true }) >= 0) return { check: 'Node', status: 'ok', found }
  return { check: 'Node', status: 'fail', found, fix: `Install Node ${least} or later.` }
}

function native(check: string, use: (name: string) => unknown): Finding {
  try {
    use(check)
    return { check, status: 'ok', found: 'Loads' }
  } catch (error) {
    const [found = ''] = (error as Error).message.split('\n')
    const fix = `Run "npm rebuild ${check}" where Wireroom is installed. That needs python3, make and a C++ compiler.`
    return { check, status: 'fail', found, fix }
  }
}

function page(): Finding {
  const check = 'The page'
  if (existsSync(new URL('../../web/dist/index.html', import.meta.url)))
    return { check, status: 'ok', found: 'Built' }
  return { check, status: 'fail', found: 'Not built', fix: 'Run "npm run build" in the checkout.' }
}
