// Reaching the engine behind a Node's socket, and no other.
import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { isAbsolute, join } from 'node:path'
import type { Inventory } from '@wireroom/protocol'
import { type Refusal, refuse } from '@wireroom/rules'
import type Docker from 'dockerode'

export interface Engine {
  docker: Docker
  socket: string
  /** Pass it with every request. */
  abortSignal: AbortSignal
}

const pathOf = (socket: string) =>
  socket
    .trim()
    .replace(/^unix:\/\//i, '')
    .replace(/^~(?=\/)/, homedir)

/** Where an engine seems to be, for a person to confirm. It only looks at file names. */
export function suggestSocket(): string | undefined {
  const { DOCKER_HOST = '', XDG_RUNTIME_DIR = '/run' } = process.env
  if (DOCKER_HOST.startsWith('unix://')) return pathOf(DOCKER_HOST)
  return [
    join(homedir(), '.docker/run/docker.sock'),
    join(homedir(), '.colima/default/docker.sock'),
    '/var/run/docker.sock',
    join(XDG_RUNTIME_DIR, 'docker.sock'),
    join(XDG_RUNTIME_DIR, 'podman/podman.sock'),
  ].find((path) => existsSync(path))
}

/** Does some work on the engine. What the engine refuses, and failing to reach it, come back as a `Refusal`. */
export async function withEngine<Result>(
  configured: string | undefined,
  { signal, seconds }: { signal?: AbortSignal; seconds?: number },
  work: (engine: Engine) => Promise<Result>,
): Promise<Result | Refusal> {
  if (configured === undefined)
    return refuse('unavailable', 'No engine is chosen. A person must confirm its socket on the Docker Node.')
  const socket = pathOf(configured)
  if (!isAbsolute(socket))
    return refuse(
      'invalid',
      `"${configured}" is not the full path of a Unix socket. Change it in the settings.`,
    )

  const { default: Docker } = await import('dockerode')
  // Left out, `host` and `protocol` would come from DOCKER_HOST, and win over the socket.
  const docker = new Docker({ socketPath: socket, host: undefined, protocol: 'http' })
  const aborter = new AbortController()
  const late = refuse('unavailable', `The engine at ${socket} did not finish within ${seconds} seconds.`)
  const timer = seconds && setTimeout(() => aborter.abort(late), seconds * 1000)
  const cancel = () => aborter.abort(refuse('unavailable', 'It was cancelled.'))
  signal?.addEventListener('abort', cancel)
  if (signal?.aborted) cancel()
  try {
    return await work({ docker, socket, abortSignal: aborter.signal })
  } catch (error) {
    return aborter.signal.reason ?? explain(error as EngineError, socket)
  } finally {
    clearTimeout(timer)
    signal?.removeEventListener('abort', cancel)
  }
}

export type EngineError = NodeJS.ErrnoException & { statusCode?: number }

function explain({ code, statusCode, message }: EngineError, socket: string): Refusal {
  if (statusCode) {
    const said = message.replace(/^\(HTTP code \d+\) .*? - /, '').trim()
    const kind = statusCode === 404 ? 'not_found' : statusCode === 409 ? 'conflict' : 'invalid'
    return refuse(kind, `The engine says: ${said.slice(0, 1000)}`)
  }
  if (code === 'EACCES')
    return refuse('unavailable', `Wireroom's user may not open ${socket}. Add it to the socket's group.`)
  const cause = code === 'ENOENT' || code === 'ECONNREFUSED' ? '' : ` (${code ?? message})`
  const next = 'Start Docker or Podman, or choose another socket in the settings.'
  return refuse('unavailable', `No engine answers at ${socket}${cause}. ${next}`)
}

export const shortId = (id: string): string => id.replace(/^sha256:/, '').slice(0, 12)

/** A list gives it only in a sentence, such as `Exited (137) 2 minutes ago`. */
function exitCodeIn(status: string): number | undefined {
  const code = /^(?:exited|restarting) \((-?\d+)\)/i.exec(status)?.[1]
  return code === undefined ? undefined : Number(code)
}

export async function inventoryOf({ docker, abortSignal }: Engine): Promise<Inventory> {
  const [containers, images] = await Promise.all([
    docker.listContainers({ all: true, abortSignal }),
    docker.listImages({ abortSignal }),
  ])
  return {
    containers: containers
      .map(({ Id, Names, Image, State, Status, Ports }) => ({
        id: shortId(Id),
        name: Names[0]?.replace(/^\//, '') ?? shortId(Id),
        image: Image,
        state: State,
        exitCode: exitCodeIn(Status),
        ports: (Ports ?? [])
          .filter(({ PublicPort }) => PublicPort)
          .map(({ IP, PublicPort, PrivatePort, Type }) => `${IP}:${PublicPort}->${PrivatePort}/${Type}`)
          .sort(),
      }))
      .sort((a, b) => a.name.localeCompare(b.name)),
    images: images
      .map(({ Id, RepoTags, Size }) => ({ id: shortId(Id), tags: RepoTags ?? [], bytes: Size }))
      .sort((a, b) => `${a.tags}${a.id}`.localeCompare(`${b.tags}${b.id}`)),
  }
}
