import { joined } from '@wireroom/rules'
import type { Environment } from '../../platform/system/environment.ts'
import { providers } from './index.ts'
import { proxyVariable, variablesIn } from './references.ts'

/** Every sandbox has these. */
const ordinary = /^(HOME|PATH|PWD|USER|LOGNAME|SHELL|LANG|TMPDIR|XDG_\w+)$/

/**
 * The runner's variables that the user's and the project's MCP servers refer to. An agent can write the
 * project's files, so this is only ever a list to offer to a person.
 */
export function mcpVariables(env: Environment, projectFolder: string): { name: string; usedBy: string }[] {
  const users = new Map<string, Set<string>>()
  for (const [server, settings] of Object.values(providers).flatMap(({ home }) =>
    home.mcpServers(env, projectFolder),
  )) {
    for (const name of variablesIn(settings)) {
      if (!Object.hasOwn(env, name) || ordinary.test(name) || proxyVariable.test(name)) continue
      users.set(name, (users.get(name) ?? new Set<string>()).add(JSON.stringify(server)))
    }
  }
  return [...users].map(([name, servers]) => ({
    name,
    usedBy: `the MCP server${servers.size > 1 ? 's' : ''} ${joined(servers)}`,
  }))
}
