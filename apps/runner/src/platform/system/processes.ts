// Finds and ends everything that a session started, wherever it has moved in the process table.
import { execFile } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { promisify } from 'node:util'

/** Every session's environment holds this variable, and so does that of a daemon that left its tree. */
export const markVariable = 'WIREROOM_SESSION'

export interface Process {
  pid: number
  parent: number
  /** The Unix session, or the process group where `ps` tells no session. */
  family: number
  group: number
  /** With `pid`, tells a process from a later one with the same number. */
  started: string
  mark?: string
}

const graceMs = 1500
const giveUpMs = 5000
const pollMs = 25
const markPattern = new RegExp(`(?:^|[\\0 ])${markVariable}=([^\\0 ]*)`)

/**
 * Ends the processes whose mark starts with `mark`, with their descendants and their Unix sessions. Pass
 * `leader` only while that number is certainly still the session's. They get a hang-up, and then are killed.
 */
export async function endProcesses(mark: string, leader?: number): Promise<void> {
  const since = Date.now()
  const warned = new Set<string>()
  const keyOf = ({ pid, started }: Process) => `${pid} ${started}`
  for (let root = leader; Date.now() - since < giveUpMs; root = undefined) {
    const doomed = withRelatives(
      await processTable(),
      (each) => each.family === root || each.mark?.startsWith(mark) || warned.has(keyOf(each)),
    )
    if (doomed.length === 0) return
    for (const each of doomed) {
      if (Date.now() - since > graceMs) signal(each.pid, 'SIGKILL')
      else if (!warned.has(keyOf(each))) signal(each.pid, 'SIGHUP', 'SIGTERM', 'SIGCONT')
      warned.add(keyOf(each))
    }
    await sleep(pollMs + (Date.now() - since) / 4)
  }
}

/**
 * Call it while a shell is at its prompt. The answer kills the job that is then in the foreground, unless any of
 * it is as old as this call, as the shell itself is, or a job that `fg` brought back. It needs Linux's /proc.
 */
export function nextJobKiller(leader: number): (() => void) | undefined {
  if (process.platform !== 'linux') return undefined
  const foreground = (): number => Number(statFields(`${leader}`)[5])
  const shell = foreground()
  const older = readdirSync('/proc')
  return () => {
    const job = foreground()
    if (!(shell > 1 && job > 1) || older.some((pid) => Number(statFields(pid)[2]) === job)) return
    // A shell that has had no interrupt of its own would go on to the rest of the command line.
    signal(-shell, 'SIGINT')
    signal(-job, 'SIGKILL')
  }
}

/** All the processes below this one, parents first. */
export async function descendantsOf(pid: number): Promise<Process[]> {
  const table = await processTable()
  const found = table.filter(({ parent }) => parent === pid)
  for (const above of found) found.push(...table.filter(({ parent }) => parent === above.pid))
  return found
}

function withRelatives(table: Process[], isOurs: (each: Process) => boolean | undefined): Process[] {
  // Wireroom may have been started again from one of its own terminals, and then carries that one's mark.
  const ownFamily = table.find(({ pid }) => pid === process.pid)?.family
  const others = table.filter(({ family }) => family !== ownFamily)
  const found = new Set(others.filter(isOurs))
  for (const { pid, family } of found) {
    for (const each of others) if (each.parent === pid || each.family === family) found.add(each)
  }
  return [...found]
}

export function signal(pid: number, ...names: NodeJS.Signals[]): void {
  try {
    for (const name of names) process.kill(pid, name)
  } catch {
    // It has gone, or it runs as another user.
  }
}

let nextTable: Promise<Process[]> | undefined

/** Sessions that end together share one reading. Zombies are left out. */
function processTable(): Promise<Process[]> {
  nextTable ??= sleep(5).then(() => {
    nextTable = undefined
    return process.platform === 'linux' ? readProc() : askPs()
  })
  return nextTable
}

function readProc(): Process[] {
  return readdirSync('/proc').flatMap((name) => {
    const fields = /^\d/.test(name) ? statFields(name) : []
    const [state, parent, group, family] = fields
    if (!state || state === 'Z') return []
    const mark = markPattern.exec(procFile(name, 'environ'))?.[1]
    return {
      pid: Number(name),
      parent: Number(parent),
      family: Number(family),
      group: Number(group),
      started: `${fields[19]}`,
      mark,
    }
  })
}

/** The fields of /proc/PID/stat after the program's name, which may itself hold spaces and brackets. */
function statFields(pid: string): string[] {
  const stat = procFile(pid, 'stat')
  return stat.slice(stat.lastIndexOf(')') + 2).split(' ')
}

export function procFile(pid: string, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'latin1')
  } catch {
    return ''
  }
}

async function askPs(): Promise<Process[]> {
  const args = ['-axwwE', '-o', 'pid=,ppid=,pgid=,state=,lstart=,command=']
  const { stdout } = await promisify(execFile)('/bin/ps', args, { maxBuffer: Number.POSITIVE_INFINITY })
  return stdout.split('\n').flatMap((line) => {
    const [pid, parent, family, state, ...rest] = line.trim().split(/\s+/)
    if (!state || state.startsWith('Z')) return []
    const [started, mark] = [rest.slice(0, 5).join(' '), markPattern.exec(line)?.[1]]
    return {
      pid: Number(pid),
      parent: Number(parent),
      family: Number(family),
      group: Number(family),
      started,
      mark,
    }
  })
}
