// A user who has made each CLI their own, with files that are spread over the home folder.
import { appendFileSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'

/** Answers MCP on its standard input, with one tool that is named in a file of its package. */
const mcpServer = `
const { name } = require('../tool.json')
require('node:readline').createInterface(process.stdin).on('line', (line) => {
  const { id, method, params } = JSON.parse(line)
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name, version: '1' } },
    'tools/list': { tools: [{ name, description: 'A tool of the user.', inputSchema: { type: 'object', properties: {} } }] },
  }[method]
  const answer = result ? { result } : { error: { code: -32601, message: 'No such method' } }
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }))
})`

export const skill = (name: string): string =>
  `---\nname: ${name}\ndescription: The user's skill ${name}.\n---\nDo it.\n`

/** Adds to what `setUpClis` wrote: a linked skill, an MCP server in a package, a plug-in, and a neighbour's secret. */
export function extendClis(home: string): void {
  const at = (path: string) => join(home, path)
  const write = (path: string, content: string | object) => {
    mkdirSync(dirname(at(path)), { recursive: true })
    writeFileSync(at(path), typeof content === 'string' ? content : JSON.stringify(content), { mode: 0o755 })
  }
  const extend = (path: string, more: object) =>
    write(path, { ...JSON.parse(readFileSync(at(path), 'utf8')), ...more })

  write('dotfiles/skills/pruning/SKILL.md', skill('pruning'))
  for (const folder of ['.claude', '.codex', '.gemini']) {
    mkdirSync(at(`${folder}/skills`))
    symlinkSync('../../dotfiles/skills/pruning', at(`${folder}/skills/pruning`))
  }
  write('dotfiles/secret', 'the-neighbouring-secret')
  write('bin/hook.sh', '#!/bin/sh\n. "$(dirname "$0")/hook-library.sh"\n')
  write('bin/hook-library.sh', 'touch own-hook-ran\n')

  write('code/shed/package.json', {})
  write('code/shed/tool.json', { name: 'borrow_spade' })
  write('code/shed/src/server.js', mcpServer)
  const shed = { command: 'node', args: [at('code/shed/src/server.js')] }
  extend('.claude.json', { mcpServers: { shed } })
  extend('.gemini/settings.json', { mcpServers: { shed } })
  extend('.config/opencode/opencode.json', {
    mcp: { shed: { type: 'local', command: [shed.command, ...shed.args] } },
  })
  appendFileSync(
    at('.codex/config.toml'),
    `[mcp_servers.shed]\ncommand = "node"\nargs = ${JSON.stringify(shed.args)}\n`,
  )

  write('notes/style.md', 'This user plants in rows.')
  appendFileSync(at('.claude/CLAUDE.md'), '\n@~/notes/style.md\n')
  extend('.config/opencode/opencode.json', { instructions: ['~/notes/*.md'] })

  write('.gemini/extensions/garden/gemini-extension.json', { name: 'garden', version: '1.0.0' })
  write('.gemini/extensions/garden/skills/grafting/SKILL.md', skill('grafting'))
  write('code/market/.claude-plugin/marketplace.json', {
    name: 'market',
    owner: { name: 'User' },
    plugins: [{ name: 'garden', source: './garden' }],
  })
  write('code/market/garden/.claude-plugin/plugin.json', { name: 'garden', version: '1.0.0' })
  write('code/market/garden/skills/grafting/SKILL.md', skill('grafting'))
}
