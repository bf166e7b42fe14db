// How a project, as `compose config` prints it, reaches beyond its checkout. A setting that is not known to stay inside
// a container counts, since Compose keeps gaining new ones.
import { isAbsolute } from 'node:path'
import { isInside } from '@wireroom/node/paths'
import { imageOnDisk } from '@wireroom/protocol'
import { type Bounds, follow, statOf } from '../bounds.ts'
import { remoteAddress } from './inputs.ts'

export type Settings = Record<string, unknown>
export const settingsOf = (value: unknown): Settings =>
  typeof value === 'object' && value !== null ? (value as Settings) : {}
export const entriesOf = (value: unknown): [string, Settings][] =>
  Object.entries(settingsOf(value)).map(([name, each]) => [name, settingsOf(each)])
export const listOf = (value: unknown): unknown[] => [value ?? []].flat()
const words = (text: string) => new Set(text.trim().split(/\s+/))

export interface Surroundings {
  bounds: Bounds
  /** What relative paths start from. */
  folder: string
  /** The engine's volumes that stand for a folder or a device. */
  backedVolumes: string[]
  /** Real paths in the checkout that may only be read. */
  protectedPaths: string[]
}

const harmless = {
  project: words('name version services networks volumes secrets configs'),
  service:
    words(`attach blkio_config cap_drop command configs container_name cpu_count cpu_percent cpu_period cpu_quota
    cpu_shares cpus cpuset depends_on develop dns dns_opt dns_search domainname entrypoint environment expose
    external_links extra_hosts group_add healthcheck hostname init labels links mac_address mem_limit mem_reservation
    mem_swappiness memswap_limit networks oom_score_adj pids_limit platform ports profiles pull_policy pull_refresh_after
    read_only restart scale secrets shm_size stdin_open stop_grace_period stop_signal sysctls tmpfs tty ulimits user
    working_dir`),
  build:
    words(`args context dockerfile_inline extra_hosts labels no_cache no_cache_filter platforms provenance pull sbom
    secrets shm_size tags target ulimits`),
}

/** Whether a setting's value keeps to the container. */
type Test = (value: unknown) => boolean
const matches =
  (pattern: RegExp): Test =>
  (value) =>
    listOf(value).every((each) => typeof each === 'string' && pattern.test(each))
const ownNamespace = matches(/^(none|private|shareable|service:.+)$/)
const unprivileged: Test = (hooks) => listOf(hooks).every((hook) => !settingsOf(hook).privileged)
const remoteCache = matches(/^([^=]*|type=(registry|inline)(,(ref|mode)=[^,"]*)*)$/)

const serviceTests: Record<string, Test> = {
  image: (name) => !imageOnDisk.test(String(name)),
  network_mode: matches(/^(none|bridge|default|service:.+)$/),
  pid: ownNamespace,
  ipc: ownNamespace,
  uts: ownNamespace,
  cgroup: ownNamespace,
  security_opt: matches(/^no-new-privileges([:=]true)?$/),
  volumes_from: matches(/^(?!container:)/),
  logging: (logging) =>
    matches(/^(json-file|local|none)$/)(settingsOf(logging).driver) &&
    !settingsOf(settingsOf(logging).options).path,
  deploy: (deploy) => entriesOf(settingsOf(deploy).resources).every(([, { devices }]) => !devices),
  post_start: unprivileged,
  pre_stop: unprivileged,
}
const buildTests: Record<string, Test> = {
  network: matches(/^(none|default)$/),
  cache_from: remoteCache,
  cache_to: remoteCache,
}

const volumeName = /^\w[\w.-]*$/
const isUnset = (value: unknown) => !value || (typeof value === 'object' && Object.keys(value).length === 0)

function unusual(
  who: string,
  settings: Settings,
  known: Set<string>,
  tests: Record<string, Test> = {},
): string[] {
  return Object.entries(settings)
    .filter(([key, value]) => !known.has(key) && !isUnset(value) && !/^x-(?!bake$)/.test(key))
    .filter(([key, value]) => !(Object.hasOwn(tests, key) && tests[key]?.(value)))
    .map(([key, value]) => `${who} has ${key}: ${typeof value === 'string' ? value : JSON.stringify(value)}`)
}

/** In Compose's own output, `$$` stands for `$`. */
export function pathFrom(base: string, written: unknown): string {
  const path = String(written).split('$$').join('$')
  return isAbsolute(path) ? path : `${base}/${path}`
}

function uses(doing: string, written: unknown, { bounds, folder }: Surroundings): string[] {
  if (written === undefined) return []
  if (remoteAddress.test(String(written)) || String(written).startsWith('~')) return [`${doing} ${written}`]
  const path = pathFrom(folder, written)
  const outside = bounds.describeOutside(path)
  if (outside) return [`${doing} ${outside}`]
  return statOf(follow(path).real)?.isSocket() ? [`${doing} the socket ${path}`] : []
}

/** An entry of `volumes`, in either of its forms. `source` is given only if it is a path on the machine. */
export function mountOf(mount: unknown): {
  type: unknown
  source?: unknown
  target: unknown
  isWritable: boolean
} {
  const [first, second, mode = ''] = typeof mount === 'string' ? mount.split(':') : []
  const {
    type,
    source = second === undefined ? undefined : first,
    target = second ?? first,
    read_only = mode.split(',').includes('ro'),
  } = settingsOf(mount)
  const isPath = type === 'bind' || (source && !volumeName.test(String(source)))
  return { type, source: isPath ? source : undefined, target, isWritable: read_only !== true }
}

function mountReach(who: string, mount: unknown, around: Surroundings): string[] {
  const { type, source, isWritable } = mountOf(mount)
  if (!matches(/^(bind|volume|tmpfs)$/)(type)) return [`${who} has a mount of the type ${type}`]
  const beyond = uses(`${who} mounts`, source, around)
  if (beyond.length > 0 || source === undefined || !isWritable) return beyond
  const { real } = follow(pathFrom(around.folder, source))
  return around.protectedPaths.some((path) => isInside(real, path))
    ? [`${who} can write ${real}, which is protected`]
    : []
}

function buildReach(who: string, build: unknown, around: Surroundings): string[] {
  if (!build) return []
  const { dockerfile, additional_contexts, ...rest } =
    typeof build === 'string' ? settingsOf({ context: build }) : settingsOf(build)
  const context = rest.context ?? '.'
  const more = Object.values(settingsOf(additional_contexts)).filter(
    (each) => !/^(docker-image:\/\/|service:)/.test(String(each)),
  )
  const inContext = { ...around, folder: pathFrom(around.folder, context) }
  const fromContext = [context, ...more].flatMap((path) => uses(`${who} is built from`, path, around))
  return [
    ...fromContext,
    ...(fromContext.length > 0 && !dockerfile
      ? []
      : uses(`${who} is built by`, dockerfile ?? 'Dockerfile', inContext)),
    ...unusual(`The build of ${who}`, rest, harmless.build, buildTests),
  ]
}

/** Its name on the engine, where the file gives one. */
const givenName = ({ name, external }: Settings) => name ?? settingsOf(external).name

function volumeReach(key: string, volume: Settings, { backedVolumes }: Surroundings): string[] {
  const name = givenName(volume)
  const { driver = 'local', driver_opts: options } = volume
  if (driver !== 'local' || !(isUnset(options) || settingsOf(options).type === 'tmpfs'))
    return [`The volume ${key} has the driver ${driver}, with ${JSON.stringify(options ?? {})}`]
  if (!volumeName.test(String(name ?? key))) return [`The volume ${key} is named ${name ?? key}`]
  return backedVolumes
    .filter((each) => (name ? each === name : each === key || each.endsWith(`_${key}`)))
    .map((each) => `The volume ${key} is the engine's ${each}, which stands for a folder or a device`)
}

function networkReach(key: string, network: Settings): string[] {
  const name = String(givenName(network) ?? (network.external ? key : ''))
  // An engine also finds a network by the start of its id.
  if (/^(host|[\da-f]+|.*:.*)$/.test(name)) return [`The network ${key} is the engine's ${name}`]
  return matches(/^(bridge|overlay)$/)(network.driver) &&
    !settingsOf(network.driver_opts)['com.docker.network.bridge.name']
    ? []
    : [
        `The network ${key} has the driver ${network.driver ?? 'bridge'}, with ${JSON.stringify(network.driver_opts ?? {})}`,
      ]
}

/** Each reason is a sentence for the person who approves. */
export function reachOf(project: Settings, around: Surroundings): string[] {
  return [
    ...unusual('The project', project, harmless.project),
    ...entriesOf(project.services).flatMap(([who, { volumes, build, ...rest }]) => [
      ...unusual(who, rest, harmless.service, serviceTests),
      ...listOf(volumes).flatMap((mount) => mountReach(who, mount, around)),
      ...buildReach(who, build, around),
    ]),
    ...entriesOf(project.volumes).flatMap(([key, volume]) => volumeReach(key, volume, around)),
    ...entriesOf(project.networks).flatMap(([key, network]) => networkReach(key, network)),
    ...entriesOf(project.secrets).flatMap(([key, { file }]) => uses(`The secret ${key} is`, file, around)),
    ...entriesOf(project.configs).flatMap(([key, { file }]) => uses(`The config ${key} is`, file, around)),
  ]
}

/** Whether merely stopping or listing the project can run something on the machine. */
export const actsWhenStopping = (project: Settings): boolean =>
  entriesOf(project.services).some(([, { provider, pre_stop }]) => provider || !unprivileged(pre_stop))
