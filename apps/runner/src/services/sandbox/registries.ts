// The user's package registries. A sandbox gets their addresses, and their tokens only as a loan.
import { closeSync, constants, fstatSync, openSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Environment } from '../../platform/system/environment.ts'
import { homeOf } from './machine.ts'
import { login } from './variables.ts'

export interface RegistrySettings {
  /** The user's own file, and where its tool looks in a sandbox. */
  path: string
  place: string
  text: string
  /** The text without tokens and passwords. */
  harmless: string
}

const secretLine = /^.*(token|password|passphrase|secret|_auth|authident|api.?key|^BUNDLE_.*__).*\r?\n?/gim
const registryVariable =
  /^(npm_config_.*registry|YARN_(NPM_)?REGISTRY.*|(PIP|UV)_.*INDEX.*|GOPROXY|CARGO_REGISTRIES_.*_INDEX|COREPACK_NPM_REGISTRY|RUSTUP_DIST_SERVER)$/i

const mostBytes = 1024 * 1024

/** Empty for what is no ordinary file of settings. A `.env` can be a pipe, on which a plain read waits for ever. */
export function readText(path: string): string {
  let file: number | undefined
  try {
    file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK)
    const stats = fstatSync(file)
    return stats.isFile() && stats.size <= mostBytes ? new TextDecoder().decode(readFileSync(file)) : ''
  } catch {
    return ''
  } finally {
    if (file !== undefined) closeSync(file)
  }
}

export function registrySettings(env: Environment): RegistrySettings[] {
  const home = homeOf(env)
  const config = env.XDG_CONFIG_HOME || join(home, '.config')
  const moved: Record<string, string | undefined> = {
    '.npmrc': env.npm_config_userconfig ?? env.NPM_CONFIG_USERCONFIG,
    '.pip/pip.conf': env.PIP_CONFIG_FILE,
    '.cargo/config.toml': env.CARGO_HOME && join(env.CARGO_HOME, 'config.toml'),
    '.cargo/credentials.toml': env.CARGO_HOME && join(env.CARGO_HOME, 'credentials.toml'),
  }
  const inHome = [
    ...Object.keys(moved),
    '.yarnrc',
    '.yarnrc.yml',
    '.bunfig.toml',
    '.condarc',
    '.gemrc',
    '.bundle/config',
    '.m2/settings.xml',
  ]
  return [
    ...inHome.map((name) => ({ path: moved[name] ?? join(home, name), place: join(home, name) })),
    ...['pip/pip.conf', 'uv/uv.toml', 'go/env'].map((name) => ({
      path: join(config, name),
      place: join(config, name),
    })),
  ].flatMap((file) => {
    const text = readText(file.path)
    return text ? { ...file, text, harmless: withoutSecrets(text) } : []
  })
}

/** An XML element may share its line with others, so only it goes. */
const withoutSecrets = (text: string) =>
  (text.includes('</settings>')
    ? text.replace(/<(password|passphrase|value)>[^<]*<\/\1>/g, '')
    : text.replace(secretLine, '')
  ).replace(login, '')

/** The addresses in a file of settings, but for those in comments, of proxies and of XML's own schemas. */
export function addressesIn(text: string): string[] {
  const lines = text.split('\n').filter((line) => !/^\s*[#;]|proxy\s*=|xmlns|\.xsd/.test(line))
  return lines.flatMap((line) => line.match(/https?:\/\/[^\s"'<>,|\]]+(\][^\s"'<>,|]*)?/g) ?? [])
}

/** The registries that the user and the system have configured. A project's own files have no say: an agent writes those. */
export function registryAddresses(env: Environment, settings: RegistrySettings[]): string[] {
  const system = ['/etc/npmrc', '/usr/etc/npmrc', '/usr/local/etc/npmrc', '/etc/pip.conf'].map(readText)
  const variables = Object.entries(env).flatMap(([name, value]) => (registryVariable.test(name) ? value : []))
  return [...settings.map(({ text }) => text), ...system, ...variables].flatMap(addressesIn)
}
