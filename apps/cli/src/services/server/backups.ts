import { fork } from 'node:child_process'
import { accessSync, constants, existsSync, statSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { nodePath } from '@wireroom/node/node-path'
import type {
  BackupJob,
  BackupSummary,
  DataPlace,
  LaunchReport,
  RestoreJob,
  RestoreSummary,
} from '@wireroom/protocol'
import { counted } from '@wireroom/rules'
import type { Command } from 'commander'
import { version } from '../../../../../package.json'
import { Failure, tell } from '../../platform/failure.ts'
import { projectFolder } from '../../platform/folders.ts'
import { dialServer } from './control.ts'

interface Options {
  data: string
  database?: string
  json?: boolean
}

export async function backup(name: string, options: Options, command: Command): Promise<void> {
  const file = resolve(name)
  if (isFolder(file)) throw new Failure(`${file} is a folder, so name a file in it.`)
  if (!isFolder(dirname(file))) throw new Failure(`There is no folder ${dirname(file)}, so create it first.`)
  const summary = await writeBackup(placeOf(options, command), file)
  for (const { path, problem } of summary.worktreesLeftOut ?? [])
    tell(`The work in ${path} is not in the backup, so copy that folder yourself. ${problem}`)
  const held = `${counted(summary.workspaces.length, 'Workspace')} and the data of ${counted(summary.runners, 'runner')}`
  console.log(options.json ? JSON.stringify({ file, ...summary }) : `Wrote ${file}, with ${held}.`)
}

export const writeBackup = (place: DataPlace, file: string, signal?: AbortSignal): Promise<BackupSummary> =>
  work({ type: 'backup', file, release: version, ...place }, signal)

export async function restore(
  name: string,
  options: Options & { project?: string[]; publicUrl?: string },
  command: Command,
): Promise<void> {
  const file = resolve(name)
  try {
    accessSync(file, constants.R_OK)
  } catch (error) {
    throw new Failure(`${file} cannot be read (${(error as NodeJS.ErrnoException).code}), so check its name.`)
  }
  if (isFolder(file)) throw new Failure(`${file} is a folder, so name the file that "wireroom backup" wrote.`)
  const place = placeOf(options, command)
  if (place.data !== undefined && (await dialServer(place.data))) {
    throw new Failure(`Wireroom is running on ${place.data}, so name a new folder with --data.`)
  }
  const projects = (options.project ?? []).map(readProject)
  const { signIns, ...summary } = await work<RestoreSummary>({ type: 'restore', file, projects, ...place })
  const links = signIns.map(({ name, path }) => ({ name, path, url: (options.publicUrl ?? '') + path }))
  const restored = { ...summary, signIns: links }
  console.log(options.json ? JSON.stringify(restored) : describe(restored, options.publicUrl !== undefined))
}

/** Beside a database, the default data folder may well belong to another Wireroom, so only a named one counts. */
function placeOf({ data, database }: Options, command: Command): DataPlace {
  // Takes the arguments, with any password in them, out of the list of processes.
  if (database !== undefined) process.title = `wireroom ${command.name()}`
  const isNamed = command.getOptionValueSource('data') !== 'default'
  return { database, ...((database === undefined || isNamed) && { data: resolve(data) }) }
}

/** `FOLDER` or `WORKSPACE=FOLDER`. A folder's own name may hold `=`. */
function readProject(text: string): RestoreJob['projects'][number] {
  const at = existsSync(text) ? -1 : text.indexOf('=')
  return { workspace: at < 0 ? undefined : text.slice(0, at), folder: projectFolder(text.slice(at + 1)) }
}

function describe(
  restored: Omit<RestoreSummary, 'signIns'> & { signIns: { name: string; url: string }[] },
  linksAreWhole: boolean,
): string {
  const { createdAt, workspaces, runners, runnersLeftOut, signIns, signInsExpireAt } = restored
  const where = (folder: string | null) =>
    folder === null || isFolder(folder)
      ? (folder ?? '')
      : `${folder} (missing here: if it has moved, restore again with --project)`
  const width = Math.max(...signIns.map(({ name }) => name.length))
  const paragraphs = [
    [
      `Restored the backup of ${createdAt}, with the data of ${counted(runners, 'runner')}.`,
      ...workspaces.map(({ id, name, folder }) => `  ${id}  ${name}  ${where(folder)}`.trimEnd()),
    ],
    runnersLeftOut > 0 && [
      `The data of ${counted(runnersLeftOut, 'runner')} (messages, attempts, scrollback) was left out, since no --data was given.`,
    ],
    workspaces.length > 0
      ? ['Agents and Schedules are paused. Every token, invitation and sign-in is revoked.']
      : ["When the runner starts, it pauses all agents and revokes the agents' tokens."],
    signIns.length > 0 && [
      `Send each member their link${linksAreWhole ? '' : ", after the server's address"}. It works once, until ${signInsExpireAt?.slice(0, 10)}:`,
      ...signIns.map(({ name, url }) => `  ${name.padEnd(width)}  ${url}`),
    ],
  ]
  return paragraphs.flatMap((lines) => (lines ? lines.join('\n') : [])).join('\n\n')
}

function work<Summary>(job: BackupJob | RestoreJob, signal?: AbortSignal): Promise<Summary> {
  const entry = fileURLToPath(new URL('../../sync/dist/backup.js', import.meta.url))
  const child = fork(entry, { execPath: nodePath, stdio: ['ignore', 2, 2, 'ipc'], detached: !!signal })
  // The whole group, since it runs git.
  const end = () => child.pid && process.kill(-child.pid)
  signal?.addEventListener('abort', end)
  child.once('exit', () => signal?.removeEventListener('abort', end))
  child.send(job)
  let report: LaunchReport<Summary> = { failed: `The ${job.type} ended before it was done.` }
  child.once('message', (message: typeof report) => {
    report = message
  })
  return new Promise((done, fail) => {
    child.once('close', () => ('failed' in report ? fail(new Failure(report.failed)) : done(report.ready)))
  })
}

const isFolder = (path: string) => existsSync(path) && statSync(path).isDirectory()
