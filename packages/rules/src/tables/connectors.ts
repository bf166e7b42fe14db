import type { Kind, ToolKind } from '@wireroom/graph'

export interface Connector {
  name: string
  allows: string
  operations: readonly string[]
  /** `default`: a wire that a person draws starts with it. `reach`: every agent in reach has it, unstored. */
  given?: 'default' | 'reach'
}

/** Adds the connector that means the whole row, and any operations that only it allows. */
function withFullAccess(prefix: string, row: Connector[], more?: Omit<Connector, 'name'>): Connector[] {
  const operations = [...new Set([...row, ...(more ? [more] : [])].flatMap((each) => each.operations))]
  return [...row, { name: `${prefix}-full-access`, allows: more?.allows ?? 'All of the above', operations }]
}

/** A connector with one operation gives it its own name, with underscores. */
function connector(name: string, allows: string, rest: Partial<Connector> = {}): Connector {
  return { name, allows, operations: [name.replaceAll('-', '_')], ...rest }
}

/** What a person can let an agent do with a directly wired Node, from the narrowest to the widest. */
const table: Record<ToolKind | 'agent', Connector[]> = {
  code: withFullAccess('code', [
    connector('code-read', 'Read the open file', { given: 'default' }),
    connector('code-write', 'Change the open file'),
    connector('code-read-write', 'Read and change the open file', {
      operations: ['code_read', 'code_write'],
    }),
    connector('code-open-file', 'Open another file of the project'),
  ]),
  database: withFullAccess('db', [
    connector('db-list-tables', 'List tables and views', { given: 'default' }),
    connector('db-describe-table', "See a table's columns, keys and indexes"),
    connector('db-count-rows', "Count a table's rows"),
    connector('db-sample-rows', 'Read a few rows of a table'),
    connector('db-explain', "See a query's plan"),
    connector('db-read-query', 'Run queries that only read'),
    connector('db-run-query', 'Run any statement, including ones that write'),
  ]),
  git: withFullAccess(
    'git',
    [
      connector('git-log', 'See status, history and diffs', {
        given: 'default',
        operations: ['git_log', 'git_status', 'git_diff', 'git_show'],
      }),
      connector('git-commit', 'Stage and commit', { operations: ['git_stage', 'git_commit'] }),
    ],
    { allows: 'All of the above, and make and switch branches', operations: ['git_branch', 'git_switch'] },
  ),
  docker: withFullAccess('docker', [
    connector('docker-list', 'List containers and images', { given: 'default' }),
    connector('docker-logs-exec', 'Read logs and run commands in containers', {
      operations: ['docker_logs', 'docker_exec'],
    }),
    connector('docker-control', 'Start, stop, restart and remove containers'),
    connector('docker-create-container', 'Create containers'),
    connector('docker-pull-image', 'Pull images'),
    connector('docker-compose', "Run the project's Compose files"),
  ]),
  browser: withFullAccess(
    'browser',
    [
      connector('browser-read', "Read the page's text and console, and take screenshots", {
        given: 'default',
        operations: ['browser_read', 'browser_screenshot', 'browser_console'],
      }),
      connector('browser-navigate', 'Open addresses, go back and reload'),
      connector('browser-interact', 'Click, type, press keys and answer dialogs', {
        operations: ['browser_click', 'browser_type', 'browser_press', 'browser_dialog'],
      }),
    ],
    { allows: 'All of the above, and run scripts in the page', operations: ['browser_evaluate'] },
  ),
  agent: withFullAccess('agent', [
    connector('agent-send', 'Send it messages', { given: 'reach' }),
    connector('agent-read-output', 'Read its terminal'),
    connector('agent-delegate', 'Send it a task and wait for the reply'),
    connector('agent-interrupt', 'Interrupt its turn'),
  ]),
}

/** Operations that change nothing. Every other one counts as a change, so a new one is safe until it is listed. */
export const readingOperations: ReadonlySet<string> = new Set([
  'code_read',
  'db_list_tables',
  'db_describe_table',
  'db_count_rows',
  'db_sample_rows',
  'db_explain',
  'db_read_query',
  'git_log',
  'git_status',
  'git_diff',
  'git_show',
  'docker_list',
  'docker_logs',
  'browser_read',
  'browser_screenshot',
  'browser_console',
  'agent_read_output',
])

/** Operations that change the file that their Node has open, and so fall under that file's Guardrails. */
export const sourceWritingOperations: ReadonlySet<string> = new Set(['code_write'])

/** Operations that put an agent's words into a peer's prompt. */
export const promptingOperations: ReadonlySet<string> = new Set(['agent_send', 'agent_delegate'])

export function connectorsFor(kind: Kind): readonly Connector[] {
  return (table as Partial<Record<Kind, Connector[]>>)[kind] ?? []
}

export function operationsFor(kind: Kind): readonly string[] {
  return connectorsFor(kind).at(-1)?.operations ?? []
}
