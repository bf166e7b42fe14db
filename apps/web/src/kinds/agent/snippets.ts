export interface McpEndpoint {
  url: string
  token: string
}

/** What to paste where, so that a client acts as an external agent. */
export const snippets = {
  'mcp.json': ({ url, token }: McpEndpoint) =>
    JSON.stringify(
      { mcpServers: { wireroom: { type: 'http', url, headers: { Authorization: `Bearer ${token}` } } } },
      null,
      2,
    ),
  'Claude Code': ({ url, token }: McpEndpoint) =>
    `claude mcp add --transport http wireroom ${url} \\\n  --header "Authorization: Bearer ${token}"`,
  Codex: ({ url, token }: McpEndpoint) =>
    [
      '# In ~/.codex/config.toml',
      '[mcp_servers.wireroom]',
      `url = "${url}"`,
      `http_headers = { Authorization = "Bearer ${token}" }`,
    ].join('\n'),
}
export type SnippetName = keyof typeof snippets
