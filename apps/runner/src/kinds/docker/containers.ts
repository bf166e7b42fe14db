import { createInterface } from 'node:readline'
import type { dockerControl, dockerCreate, dockerExec } from '@wireroom/protocol'
import { refuse } from '@wireroom/rules'
import type { z } from 'zod'
import { within } from '../../workspace/within.ts'
import { type Engine, type EngineError, shortId } from './engine.ts'
import { type Tail, textOf } from './output.ts'

type Args<Method extends { params: z.ZodType }> = z.output<Method['params']>

const notModified = 304
const wordsOf = (command: string | string[]) => (Array.isArray(command) ? command : ['sh', '-c', command])

export async function exec({ docker, abortSignal }: Engine, args: Args<typeof dockerExec>, tail: Tail) {
  const options = { Cmd: wordsOf(args.command), AttachStdout: true, AttachStderr: true, abortSignal }
  const run = await docker.getContainer(args.container).exec(options)
  const stream = await run.start({ Detach: false, abortSignal })
  async function finish() {
    for await (const text of textOf(stream, true)) tail.add(text)
    return run.inspect({ abortSignal })
  }
  const ended = await within(args.seconds, finish())
  stream.destroy()
  if (ended) return { ...tail.printed(), exitCode: ended.ExitCode }
  // The engine's API has no way to end one command.
  const note = `It had not ended after ${args.seconds} seconds, and may run on until the container stops.`
  return { ...tail.printed(), exitCode: null, note }
}

export async function control({ docker, abortSignal }: Engine, args: Args<typeof dockerControl>) {
  const container = docker.getContainer(args.container)
  const act = container[args.action] as (options: object) => Promise<unknown>
  await act.call(container, { abortSignal }).catch((error: EngineError) => {
    if (error.statusCode !== notModified) throw error
  })
  return {
    state: args.action === 'remove' ? 'removed' : (await container.inspect({ abortSignal })).State.Status,
  }
}

/** It offers no mounts, devices or privileges: any of them would hand over the runner's machine. */
export async function create({ docker, abortSignal }: Engine, args: Args<typeof dockerCreate>) {
  const bindings: Record<string, object[]> = {}
  for (const { host, container } of args.ports) {
    const port = `${container}/tcp`
    bindings[port] = [...(bindings[port] ?? []), { HostIp: '127.0.0.1', HostPort: `${host}` }]
  }
  const settings = {
    Image: args.image,
    Cmd: args.command && wordsOf(args.command),
    Env: Object.entries(args.env).map(([name, value]) => `${name}=${value}`),
    ExposedPorts: Object.fromEntries(Object.keys(bindings).map((port) => [port, {}])),
    HostConfig: { PortBindings: bindings },
  }
  // Without this split, dockerode repeats the settings in the URL, and so in the engine's log.
  const request = { _query: args.name ? { name: args.name } : {}, _body: settings, abortSignal }
  const container = await docker.createContainer(request)
  if (args.start) await container.start({ abortSignal })
  const { Id, Name, State } = await container.inspect({ abortSignal })
  return { id: shortId(Id), name: Name.replace(/^\//, ''), state: State.Status }
}

export async function pull({ docker, abortSignal }: Engine, image: string, tail: Tail) {
  const input = await docker.pull(image, { abortSignal })
  const steps = new Map<string, string>()
  for await (const line of createInterface({ input })) {
    if (!line) continue
    const { id = '', status, error } = JSON.parse(line) as Record<string, string | undefined>
    // A pull that fails has still answered 200.
    if (error) return refuse('unavailable', `The engine says: ${error}`)
    if (!status || steps.get(id) === status) continue
    steps.set(id, status)
    tail.add(`${id && `${id}: `}${status}\n`)
  }
  return tail.printed()
}
