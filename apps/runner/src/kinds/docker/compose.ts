import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { dockerCompose, Printed } from '@wireroom/protocol'
import { isRefusal, type Refusal, refuse } from '@wireroom/rules'
import type { z } from 'zod'
import { insideProject } from '../../files/bounds.ts'
import { childEnvironment } from '../../sessions/environment.ts'
import { runProgram } from '../../sessions/program.ts'
import type { Workspace } from '../../workspace/workspace.ts'
import type { Engine } from './engine.ts'
import type { Tail } from './output.ts'

type Args = z.output<typeof dockerCompose.params>

const usualNames = ['compose.yaml', 'compose.yml', 'docker-compose.yaml', 'docker-compose.yml']
const flags: Partial<Record<Args['action'], string[]>> = { up: ['--detach'], logs: ['--tail=200'] }

/** Always named, because Compose by itself also searches the folders above the project. */
function filesOf({ project, sources }: Workspace, file: string | undefined): string[] | Refusal {
  const exists = (name: string) => existsSync(join(project, name))
  const main = file ?? usualNames.find(exists)
  if (!main) return refuse('not_found', 'The project folder has no compose.yaml. Name a file.')
  const overrides = file ? [] : [main.replace('.', '.override.')].filter(exists)
  const paths: string[] = []
  for (const written of [main, ...overrides]) {
    const path = insideProject(sources, written)
    if (isRefusal(path)) return path
    if (!exists(path)) return refuse('not_found', `The project folder has no "${written}".`)
    paths.push(join(project, path))
  }
  return paths
}

export async function compose(
  workspace: Workspace,
  engine: Engine,
  args: Args,
  tail: Tail,
): Promise<(Printed & { exitCode: number | null }) | Refusal> {
  const files = filesOf(workspace, args.file)
  if (isRefusal(files)) return files
  // An engine that is down is then explained as for any other operation.
  await engine.docker.listContainers({ limit: 1, abortSignal: engine.abortSignal })

  // A context or a builder of the user's could lead to another engine than the Node's.
  const inherited = Object.entries(await childEnvironment()).filter(
    ([name]) => !/^(DOCKER_(CONTEXT|TLS\w*|CERT_PATH)|BUILDX_BUILDER)$/.test(name),
  )
  const env = { ...Object.fromEntries(inherited), DOCKER_HOST: `unix://${engine.socket}` }
  const options = {
    cwd: workspace.project,
    env,
    signal: engine.abortSignal,
    seconds: 3600,
    mergeOutput: true,
  }
  const hasPlugin = (await runProgram('docker', ['compose', 'version'], options)).code === 0
  const words = [
    ...(hasPlugin ? ['compose'] : []),
    ...files.map((path) => `--file=${path}`),
    args.action,
    ...(flags[args.action] ?? []),
    ...(args.services.length > 0 ? ['--', ...args.services] : []),
  ]
  const program = hasPlugin ? 'docker' : 'docker-compose'
  const { how, code } = await runProgram(program, words, { ...options, onErrors: tail.add })
  if (how === 'absent')
    return refuse('unavailable', "Compose is not on the runner's machine. Install Docker Compose there.")
  return { ...tail.printed(), exitCode: code }
}
