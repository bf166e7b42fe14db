import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { findProgram } from './needs.ts'

/** Runs nginx with this `http` block, keeping all its files in `folder`. Resolves to what stops it. */
export async function startNginx(folder: string, http: string): Promise<() => Promise<unknown>> {
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (use) => `${use}_temp_path ${use};`,
  )
  const main = 'daemon off; master_process off; pid nginx.pid; events {}'
  writeFileSync(
    join(folder, 'nginx.conf'),
    `${main} http { access_log off; ${temporary.join(' ')}\n${http}\n}`,
  )
  const args = ['-p', folder, '-c', 'nginx.conf', '-e', 'stderr']
  const nginx = spawn(findProgram('nginx') ?? 'nginx', args, { stdio: ['ignore', 'ignore', 'pipe'] })
  const exited = once(nginx, 'close')
  let errors = ''
  nginx.stderr.on('data', (text) => {
    errors += text
  })
  // It writes its id once its ports are open.
  while (!existsSync(join(folder, 'nginx.pid'))) {
    if (await Promise.race([exited, sleep(20)])) throw new Error(`nginx did not start:\n${errors}`)
  }
  return () => {
    nginx.kill()
    return exited
  }
}
