// Commands for a server that is already running.
import { realpathSync } from 'node:fs'
import { isInside } from '@wireroom/node/paths'
import { admitMember, admitOwner, openHome, type Peer } from '@wireroom/protocol'
import { Failure } from '../platform/failure.ts'
import { type Connection, dialServer, getStatus, granted, stopServer } from '../services/server/control.ts'
import { servedFrom } from '../services/server/runner.ts'
import { type AnnounceOptions, announce } from './announce.ts'

interface Options {
  data: string
  json?: boolean
}

/** A line for each runner that no `wireroom up` of this server runs. */
function loneRunners(data: string, ofServer: { id: string }[] = []): string[] {
  return servedFrom(data)
    .filter((workspace) => !ofServer.some(({ id }) => id === workspace))
    .map(
      (workspace) =>
        `A "wireroom runner" is running for Workspace ${workspace}. To end it, press Ctrl+C there or stop its service.`,
    )
}

function notRunning(data: string, advice = ''): string {
  const runners = loneRunners(data)
  if (runners.length === 0) return `No Wireroom is running on ${data}${advice}.`
  return [`No server is running on ${data}.`, ...runners].join('\n')
}

export async function reach(data: string): Promise<Connection> {
  const server = await dialServer(data)
  if (server) return server
  throw new Failure(notRunning(data, ', so start one with "wireroom up"'))
}

export async function status({ data, json }: Options): Promise<void> {
  const { peer } = await reach(data)
  const state = await granted(peer.call(getStatus, {}))
  const lines = [
    `Wireroom is running at ${state.url} (process ${state.pid}).`,
    ...(state.shared ? [`It is open to the network at ${state.shared}.`] : []),
    ...state.workspaces.map(({ id, folder }) => `  ${state.url}/?w=${id}  ${folder}`),
    ...loneRunners(data, state.workspaces),
  ]
  console.log(json ? JSON.stringify(state) : lines.join('\n'))
}

/** The Workspace whose folder the person is in, or else the first. */
export async function reachWorkspace(
  data: string,
): Promise<{ peer: Peer; url: string; localUrl: string; workspace: string }> {
  const { peer } = await reach(data)
  const { url, localUrl, workspaces, folders, isAlone } = await granted(peer.call(getStatus, {}))
  const here = realpathSync.native('.')
  const [innermost] = folders
    .filter(({ folder }) => isInside(here, folder))
    .sort((a, b) => b.folder.length - a.folder.length)
  // Asked each time, since the first Workspace can be deleted.
  const hasNoFolder = isAlone || (workspaces.length === 0 && folders.length > 0)
  const first = hasNoFolder ? (await granted(peer.call(openHome, {}))).workspace : workspaces[0]?.id
  const workspace = innermost?.workspace ?? first
  if (!workspace) throw new Failure('The server is still starting, so try again in a moment.')
  return { peer, url, localUrl, workspace }
}

export async function open(options: Options & AnnounceOptions & { member?: string }): Promise<void> {
  const { peer, url, workspace } = await reachWorkspace(options.data)
  if (options.member !== undefined) {
    const link = await granted(peer.call(admitMember, { member: options.member }))
    const forPeople = `Send ${link.name} this link, which works once:\n\n  ${link.signInUrl}\n`
    return console.log(options.json ? JSON.stringify(link) : forPeople)
  }
  const admitted = await granted(peer.call(admitOwner, { workspace, withToken: options.json === true }))
  await announce({ url, ...admitted, workspace }, options)
}

export async function stop({ data }: Options): Promise<void> {
  const server = await dialServer(data)
  await server?.peer.call(stopServer, {})
  await server?.closed
  console.log(server ? ['Wireroom has stopped.', ...loneRunners(data)].join('\n') : notRunning(data))
}
