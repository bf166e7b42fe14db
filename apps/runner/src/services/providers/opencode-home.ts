import { mkdirSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { isInside } from '@wireroom/node/paths'
import type { Environment } from '../../platform/system/environment.ts'
import { runProgram } from '../../platform/system/program.ts'
import { realPathOf } from '../../platform/system/sources.ts'
import { homeOf } from '../sandbox/machine.ts'
import { withClouds } from './home.ts'
import { entriesOf, inFolder } from './launching.ts'
import { modelNeeds, providerOf, providersIn } from './opencode-models.ts'
import { copyConversation, findConversation, moveConversation } from './opencode-sessions.ts'
import { OwnFiles } from './own-files.ts'
import { PrivateFolder } from './private-folder.ts'
import type { Home, Place } from './provider.ts'
import { exactly, originsIn, variablesIn } from './references.ts'
import { parseJson, readJson, stringsIn, type Table, tableAt, tablesIn } from './settings-files.ts'

const defaults = { CONFIG: '.config', DATA: '.local/share', STATE: '.local/state', CACHE: '.cache' }
type Kind = keyof typeof defaults
const kinds = Object.keys(defaults) as Kind[]

const usersFolder = (env: Environment, kind: Kind) =>
  join(env[`XDG_${kind}_HOME`] || join(homeOf(env), defaults[kind]), 'opencode')

/** Downloads go with the agent's folder when it is deleted, and conversations stay. */
const ownFolder = ({ home, folder }: Place, kind: Kind) =>
  new PrivateFolder(join(kind === 'DATA' || kind === 'STATE' ? home : folder, kind.toLowerCase(), 'opencode'))

const configsIn = (folder: string) =>
  inFolder(folder, 'config.json', 'opencode.json', 'opencode.jsonc', 'tui.json')

/** The user's settings, each with the folder that its paths are relative to. */
function usersConfigs(env: Environment): { config: Table; base: string }[] {
  const folders = stringsIn(
    usersFolder(env, 'CONFIG'),
    join(homeOf(env), '.opencode'),
    env.OPENCODE_CONFIG_DIR,
  )
  const files = stringsIn(folders.map(configsIn), env.OPENCODE_CONFIG)
  return [
    ...files.map((file) => ({ config: readJson(file), base: dirname(file) })),
    { config: parseJson(env.OPENCODE_CONFIG_CONTENT) ?? {}, base: usersFolder(env, 'CONFIG') },
  ]
}

export const opencodeHome: Home = {
  footprint(place) {
    const { env, model, untrusted } = place
    // A variable can name a file in the project, which an agent can write.
    const sources = usersConfigs(env).filter(
      ({ base }) => base.startsWith('/') && !untrusted.some((folder) => isInside(realPathOf(base), folder)),
    )
    const configs = sources.map(({ config }) => config)
    const cache = usersFolder(env, 'CACHE')
    const files = new OwnFiles(env, untrusted)
      .add(...entriesOf(usersFolder(env, 'CONFIG')), ...entriesOf(join(homeOf(env), '.opencode')))
      .add(...inFolder(homeOf(env), '.claude/CLAUDE.md', '.claude/skills', '.agents/skills'))
      .add(
        ...stringsIn(
          env.OPENCODE_CONFIG,
          env.OPENCODE_CONFIG_DIR,
          env.OPENCODE_TUI_CONFIG,
          env.OPENCODE_MODELS_PATH,
        ),
      )
    const code = inFolder(usersFolder(env, 'CONFIG'), 'plugin', 'plugins', 'tool', 'tools').flatMap(entriesOf)
    files.addNamed('/', code)
    for (const { config, base } of sources) {
      const included = stringsIn(config).flatMap((text) =>
        [...text.matchAll(/\{file:([^}]+)\}/g)].map(([, path]) => path),
      )
      const skills = stringsIn(tableAt(config.skills).paths, config.instructions).filter((path) =>
        /^[~/]/.test(path),
      )
      const plugins = stringsIn(config.plugin).map((path) => files.pathOf(path, base))
      files
        .add(...stringsIn(included).map((path) => files.pathOf(path, base)))
        .add(...skills.flatMap((pattern) => matchesOf(files.pathOf(pattern, base))))
        .addNamed(base, config.plugin, config.formatter, config.lsp)
        .addPackages(...plugins)
        .addServers(base, tablesIn(config.mcp))
    }
    const logins = readJson(join(usersFolder(env, 'DATA'), 'auth.json'))
    const recent = [readJson(join(usersFolder(env, 'STATE'), 'model.json')).recent]
      .flat()
      .map((each) => tableAt(each).providerID)
    const chosen = stringsIn(configs.map(providersIn), Object.keys(logins), recent)
    const providers = configs.flatMap((config) => tablesIn(config.provider))
    const servers = configs
      .flatMap((config) => tablesIn(config.mcp))
      .filter(({ enabled }) => enabled !== false)
    return withClouds(
      {
        read: [...files.paths, ...inFolder(cache, 'bin', 'packages').flatMap(entriesOf)],
        write: kinds.map((kind) => `${ownFolder(place, kind).root}/`),
        variables: [
          /^OPENCODE_(?!SERVER_)/,
          ...exactly([
            ...variablesIn(configs.map(({ mcp, command, agent, ...rest }) => rest)),
            ...stringsIn(providers.map((each) => each.env)),
          ]),
        ],
        endpoints: originsIn(
          env,
          providers.map(({ api, options }) => [api, options]),
          servers.map(({ url, command }) => [url, command]),
          configs.map(({ instructions, skills }) => [instructions, skills]),
          [Object.keys(logins), env.OPENCODE_MODELS_URL],
        ),
      },
      modelNeeds(
        env,
        readJson(env.OPENCODE_MODELS_PATH ?? join(cache, 'models.json')),
        chosen,
        model ? [providerOf(model)] : [],
      ),
    )
  },

  furnish(place, read) {
    const { env } = place
    for (const kind of ['CONFIG', 'CACHE'] as const)
      ownFolder(place, kind).mirror(usersFolder(env, kind), read)
    for (const [kind, name] of [
      ['CACHE', 'models.json'],
      ['STATE', 'model.json'],
      ['STATE', 'kv.json'],
    ] as const) {
      ownFolder(place, kind).update(name, join(usersFolder(env, kind), name))
    }
    const names = kinds.map((kind) => `XDG_${kind}_HOME`)
    return {
      ...Object.fromEntries(kinds.map((kind) => [`XDG_${kind}_HOME`, dirname(ownFolder(place, kind).root)])),
      // Other programs look there too, so Wireroom's plug-in puts these back once OpenCode has read them.
      WIREROOM_RESTORE: JSON.stringify(Object.fromEntries(names.map((name) => [name, env[name] ?? null]))),
      OPENCODE_DB: 'opencode.db',
      // Its installation is read-only here.
      OPENCODE_DISABLE_AUTOUPDATE: '1',
    }
  },

  logins: (place) =>
    ['auth.json', 'mcp-auth.json'].map((name) => ({
      users: join(usersFolder(place.env, 'DATA'), name),
      copy: join(ownFolder(place, 'DATA').root, name),
    })),

  answers: () => ({}),

  async bring(plan, conversation) {
    const { program, env, cwd, folder, project, confined, confine } = plan
    const users = realPathOf(resolve(usersFolder(env, 'DATA'), env.OPENCODE_DB || 'opencode.db'))
    const own = join(ownFolder(plan, 'DATA').root, 'opencode.db')
    const stores = [
      { file: users, isTrusted: true },
      { file: own, isTrusted: false },
    ] as const
    const [from, to] = confined ? stores : [stores[1], stores[0]]
    const [there, here] = [from, to].map((store) => findConversation(store, conversation))
    if (there && there.updated > (here?.updated ?? 0)) {
      if (!here) {
        // Any query makes OpenCode create its tables.
        mkdirSync(folder, { recursive: true })
        const command = confine({ program, args: ['db', 'SELECT 1'], cwd: folder, env })
        await runProgram(command.program, command.args, { ...command, seconds: 60 })
      }
      copyConversation(from, to, conversation, project)
    }
    const found = findConversation(to, conversation)
    if (found && found.directory !== cwd) moveConversation(to, conversation, cwd)
  },

  mcpServers(env, project) {
    const projects = [project, join(project, '.opencode')].flatMap(configsIn).map(readJson)
    return [...usersConfigs(env).map(({ config }) => config), ...projects].flatMap((config) =>
      Object.entries(tableAt(config.mcp)),
    )
  },
}

/** OpenCode takes a star in the last part of an absolute path. */
function matchesOf(pattern: string): string[] {
  const [start = '', ...rest] = basename(pattern).split('*')
  if (rest.length === 0) return [pattern]
  return entriesOf(dirname(pattern)).filter(
    (path) => basename(path).startsWith(start) && path.endsWith(rest.at(-1) ?? ''),
  )
}
