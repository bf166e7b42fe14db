import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'

/** The resident memory of these processes together, in megabytes. */
export function residentMegabytes(...pids: number[]): number {
  const kibibytes = execFileSync('ps', ['-o', 'rss=', '-p', pids.join(',')], { encoding: 'utf8' })
  return kibibytes.split('\n').reduce((sum, each) => sum + (Number(each) * 1024) / 1e6, 0)
}

/** The processor time that these processes have used. Linux only: `ps` there counts in whole seconds. */
export function processorSeconds(...pids: number[]): number {
  const ticksOf = (pid: number) => {
    const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8')
      .replace(/^.*\) /s, '')
      .split(' ')
      .slice(11)
    return Number(user) + Number(system)
  }
  return pids.reduce((sum, pid) => sum + ticksOf(pid), 0) / 100
}

/** How many files, sockets and terminals a process holds open. Linux only. */
export const openDescriptors = (pid: number): number => readdirSync(`/proc/${pid}/fd`).length
