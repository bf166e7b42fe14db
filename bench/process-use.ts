import { execFileSync } from 'node:child_process'

/** The resident memory of these processes together, in megabytes. */
export function residentMegabytes(...pids: number[]): number {
  const kibibytes = execFileSync('ps', ['-o', 'rss=', '-p', pids.join(',')], { encoding: 'utf8' })
  return kibibytes.split('\n').reduce((sum, each) => sum + (Number(each) * 1024) / 1e6, 0)
}
