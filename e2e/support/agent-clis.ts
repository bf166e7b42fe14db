// A throwaway user for the real agent CLIs: signed in to the scripted model, and past their first-run dialogs.
import { mkdirSync, writeFileSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'

export const cliFolder = fileURLToPath(new URL('../clis/node_modules/.bin', import.meta.url))

/** What the user's global instructions say to every CLI. */
export const ownInstructions = 'This user likes short answers.'

export interface CliUser {
  home: string
  /** The scripted model's address. */
  model: string
  /** The folders that this user has already told each CLI to trust. */
  trusted: string[]
  /** A shell command that the user's own settings run with each prompt. */
  ownHook?: string
}

/** Writes the user's global configuration into `home`, and returns their environment. */
export function setUpClis(user: CliUser): Record<string, string> {
  for (const [path, content] of Object.entries(globalConfiguration(user))) {
    mkdirSync(dirname(join(user.home, path)), { recursive: true })
    writeFileSync(join(user.home, path), content)
  }
  return {
    HOME: user.home,
    PATH: [cliFolder, dirname(process.execPath), '/usr/bin', '/bin'].join(delimiter),
    ANTHROPIC_BASE_URL: user.model,
    ANTHROPIC_AUTH_TOKEN: 'dummy',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    SCRIPTED_KEY: 'dummy',
    GOOGLE_GEMINI_BASE_URL: user.model,
    OPENCODE_DISABLE_AUTOUPDATE: '1',
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    // OpenCode would wait over a minute for a package registry.
    npm_config_offline: 'true',
  }
}

/** By path within the home folder. Every CLI is set to ask before it runs a command. */
export function globalConfiguration({ model, trusted, ownHook }: CliUser): Record<string, string> {
  const json = (value: object) => JSON.stringify(value, null, 2)
  const byFolder = (value: unknown) => Object.fromEntries(trusted.map((folder) => [folder, value]))
  const hooks = (event: string) =>
    ownHook && { [event]: [{ hooks: [{ type: 'command', command: ownHook }] }] }
  return {
    '.claude.json': json({
      hasCompletedOnboarding: true,
      hasSeenAutoDefaultNudge: true,
      projects: byFolder({ hasTrustDialogAccepted: true }),
    }),
    '.claude/CLAUDE.md': ownInstructions,
    '.claude/settings.json': json({
      permissions: { defaultMode: 'default' },
      hooks: hooks('UserPromptSubmit'),
    }),

    '.codex/AGENTS.md': ownInstructions,
    ...(ownHook && { '.codex/hooks.json': json({ hooks: hooks('UserPromptSubmit') }) }),
    '.codex/config.toml': [
      // Codex lists MCP tools in the request only for a model that it does not know.
      'model = "scripted"',
      'model_provider = "scripted"',
      'approval_policy = "on-request"',
      'check_for_update_on_startup = false',
      '[analytics]',
      'enabled = false',
      '[model_providers.scripted]',
      'name = "scripted"',
      `base_url = "${model}/v1"`,
      'wire_api = "responses"',
      'env_key = "SCRIPTED_KEY"',
      ...trusted.flatMap((folder) => [`[projects.${JSON.stringify(folder)}]`, 'trust_level = "trusted"']),
      '',
    ].join('\n'),

    '.gemini/.env': 'GEMINI_API_KEY=dummy\n',
    '.gemini/GEMINI.md': ownInstructions,
    '.gemini/trustedFolders.json': json(byFolder('TRUST_FOLDER')),
    '.gemini/settings.json': json({
      security: { auth: { selectedType: 'gemini-api-key' }, environmentVariableRedaction: { enabled: true } },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      // With a named model, no routing request comes before each turn.
      model: { name: 'gemini-2.5-pro' },
      hooks: hooks('BeforeAgent'),
    }),

    '.config/opencode/AGENTS.md': ownInstructions,
    '.config/opencode/opencode.json': json({
      $schema: 'https://opencode.ai/config.json',
      model: 'anthropic/claude-sonnet-4-5',
      provider: { anthropic: { options: { baseURL: `${model}/v1`, apiKey: 'dummy' } } },
      permission: { bash: 'ask' },
    }),
    ...(ownHook && {
      '.config/opencode/plugin/own.js': `export const Own = async ({ $ }) => ({
        'chat.message': async () => void (await $\`sh -c \${${JSON.stringify(ownHook)}}\`),
      })`,
    }),
  }
}
