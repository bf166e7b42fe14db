// git's settings as a sandbox gets them: the user's own, without logins, signing or helpers unless those are lent.
import { isRefusal } from '@wireroom/rules'
import { git } from '../../platform/git/git.ts'
import { secretName } from './variables.ts'

export interface GitSetting {
  scope: string
  /** The file that it comes from, relative to the top of the checkout. */
  file: string
  name: string
  value: string
}

/** Every setting in force in a folder, in git's order, with the included files followed. */
export async function readGitSettings(folder: string): Promise<GitSetting[]> {
  const listed = await git(folder, ['config', '--list', '--show-scope', '--show-origin', '-z'])
  const entries = isRefusal(listed)
    ? []
    : [...listed.matchAll(/(\w+)\0file:([^\0]*)\0([^\0\n]*)(?:\n([^\0]*))?\0/g)]
  return entries.map(([, scope = '', file = '', name = '', value = 'true']) => ({ scope, file, name, value }))
}

export const settingOf = (settings: GitSetting[], name: string): string | undefined =>
  settings.findLast((each) => each.name === name)?.value

export const isOn = (value: string | undefined): boolean => /^(true|yes|on|1)$/i.test(value ?? '')

/** The addresses of the repository's remotes, after `insteadOf`. */
export function remotesIn(settings: GitSetting[]): string[] {
  const rewrites = settings.flatMap(({ name, value }) => {
    const base = /^url\.(.*)\.(push)?insteadof$/.exec(name)?.[1]
    return base ? { base, prefix: value } : []
  })
  const written = settings
    .filter(({ name }) => /^(remote\..*\.(push)?url|lfs\.url)$/.test(name))
    .map(({ value }) => value)
  const addresses = written.flatMap((url) => {
    const rewritten = rewrites
      .filter(({ prefix }) => url.startsWith(prefix))
      .map(({ base, prefix }) => base + url.slice(prefix.length))
    return rewritten.length > 0 ? rewritten : url
  })
  // `git@host:path` is short for an ssh address.
  return [...new Set(addresses.map((url) => url.replace(/^([^/:]+):(?!\/\/)/, 'ssh://$1/')))].filter((url) =>
    URL.canParse(url),
  )
}

/** What would carry a login, or needs something that is out of the sandbox's reach. */
const withheld =
  /^(credential\.|include(if)?\.|http\.(.*\.)?(extraheader|cookiefile|proxy|sslkey|sslcert)$|url\..*:\/\/[^/]*:[^/]*@|url\.https?:\/\/[^/]*@|core\.fsmonitor$|sendemail\.|maintenance\.)/

/** The user's global settings as one file. */
export function globalGitConfig(settings: GitSetting[], more: Pick<GitSetting, 'name' | 'value'>[]): string {
  const kept = settings.filter(
    ({ scope, name }) =>
      scope === 'global' && !withheld.test(name) && !secretName.test(name.split('.').at(-1) ?? ''),
  )
  const quoted = (text: string) => `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`
  return [...kept, ...more]
    .map(({ name, value }) => {
      const [, section, subsection, key] = /^([^.]+)(?:\.(.*))?\.([^.]+)$/s.exec(name) ?? []
      return `[${section}${subsection === undefined ? '' : ` ${quoted(subsection)}`}]\n\t${key} = ${quoted(value)}\n`
    })
    .join('')
}

/** The settings that name a file which git reads. */
export const namesFile =
  /^(core\.(excludesfile|attributesfile|hookspath)|commit\.template|gpg\.ssh\.allowedsignersfile|http\.(.*\.)?sslcainfo)$/
