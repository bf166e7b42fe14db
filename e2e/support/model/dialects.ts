import type { Reply } from './format.ts'

/** How one CLI names the tools that a script uses. */
export interface Dialect {
  call(tool: string, input: object): Reply
  shell(command: string): Reply
  write(path: string, text: string): Reply
}

function patchOf(path: string, text: string): string {
  const lines = text.split('\n').map((line) => `+${line}`)
  return ['*** Begin Patch', `*** Add File: ${path}`, ...lines, '*** End Patch'].join('\n')
}

/** How Codex's own models call a tool. */
function fromCode(tool: string, input: unknown): Reply {
  return { tool: 'exec', input: `text(await tools.${tool}(${JSON.stringify(input)}))` }
}

const gemini: Dialect = {
  call: (tool, input) => ({ tool: `mcp_wireroom_${tool}`, input }),
  shell: (command) => ({ tool: 'run_shell_command', input: { command } }),
  write: (file_path, content) => ({ tool: 'write_file', input: { file_path, content } }),
}

/** By the name of each CLI's shell tool, which tells whose request it is. */
export const dialects: Record<string, Dialect> = {
  Bash: {
    call: (tool, input) => ({ tool: `mcp__wireroom__${tool}`, input }),
    shell: (command) => ({ tool: 'Bash', input: { command } }),
    write: (file_path, content) => ({ tool: 'Write', input: { file_path, content } }),
  },
  exec_command: {
    call: (tool, input) => ({ tool, namespace: 'mcp__wireroom', input }),
    // Codex asks a person only for a command that wants out of its sandbox.
    shell: (cmd) => ({
      tool: 'exec_command',
      input: { cmd, sandbox_permissions: 'require_escalated', justification: 'The script says so.' },
    }),
    write: (path, text) => ({
      tool: 'exec_command',
      input: { cmd: `apply_patch <<'EOF'\n${patchOf(path, text)}\nEOF` },
    }),
  },
  'functions.exec': {
    call: (tool, input) => fromCode(`mcp__wireroom__${tool}`, input),
    shell: (cmd) => fromCode('exec_command', { cmd }),
    write: (path, text) => fromCode('apply_patch', patchOf(path, text)),
  },
  run_shell_command: gemini,
  // In plan mode it has no shell.
  list_directory: gemini,
  bash: {
    call: (tool, input) => ({ tool: `wireroom_${tool}`, input }),
    shell: (command) => ({ tool: 'bash', input: { command, description: 'Runs the script' } }),
    write: (filePath, content) => ({ tool: 'write', input: { filePath, content } }),
  },
}
