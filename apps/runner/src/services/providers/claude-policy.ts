import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { type Refusal, refuse } from '@wireroom/rules'

const policyFolder =
  process.platform === 'darwin' ? '/Library/Application Support/ClaudeCode' : '/etc/claude-code'

/** Where an organization has fixed its MCP servers, Claude Code exits when it is given one more. */
export function policyRefusal(folder = policyFolder): Refusal | undefined {
  const path = join(folder, 'managed-mcp.json')
  if (!existsSync(path)) return undefined
  return refuse(
    'unavailable',
    `Your organization's ${path} keeps Claude Code from using Wireroom's MCP server. Ask its administrator to use allowedMcpServers instead, or choose another provider.`,
  )
}
