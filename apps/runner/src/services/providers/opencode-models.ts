// Which of OpenCode's two hundred model providers a user has chosen, and so which keys and hosts it needs.
import type { Environment } from '../../platform/system/environment.ts'
import { aws, azure, type Cloud, googleCloud } from './clouds.ts'
import { exactly, originsIn, valuesOf } from './references.ts'
import { stringsIn, type Table, tableAt, tablesIn } from './settings-files.ts'

/** What the catalogue says of the common providers, for a user whose OpenCode has not stored it. */
const common: Record<string, { env?: string[]; api: string | string[] }> = {
  anthropic: { api: 'https://api.anthropic.com' },
  openai: { api: ['https://api.openai.com', 'https://auth.openai.com', 'https://chatgpt.com'] },
  google: {
    env: ['GOOGLE_API_KEY', 'GOOGLE_GENERATIVE_AI_API_KEY', 'GEMINI_API_KEY'],
    api: 'https://generativelanguage.googleapis.com',
  },
  openrouter: { api: 'https://openrouter.ai' },
  opencode: { api: 'https://opencode.ai' },
  deepseek: { api: 'https://api.deepseek.com' },
  groq: { api: 'https://api.groq.com' },
  mistral: { api: 'https://api.mistral.ai' },
  xai: { api: 'https://api.x.ai' },
}

export const providerOf = (model: string): string => model.replace(/\/.*/, '')

/** The providers that a file of settings names. */
export function providersIn(config: Table): string[] {
  const agents = [config.agent, config.mode, config.command].flatMap(tablesIn)
  const models = stringsIn(
    config.model,
    config.small_model,
    agents.map(({ model }) => model),
  )
  return [
    ...models.map(providerOf),
    ...Object.keys(tableAt(config.provider)),
    ...stringsIn(config.enabled_providers),
  ]
}

/**
 * `chosen` are the user's. `asked` is the one in the agent's settings, which another agent may have written: it gets
 * a key that is only for models, and no token of a wider account. With none, OpenCode takes any key that it finds.
 */
export function modelNeeds(env: Environment, catalogue: Table, chosen: string[], asked: string[]): Cloud[] {
  const providers = [...new Set([...(chosen.length > 0 ? chosen : Object.keys(common)), ...asked])]
  return providers.flatMap((id) => {
    const prefix = id.toUpperCase().replace(/\W/g, '_')
    const listed = [tableAt(catalogue, id), tableAt(common, id)]
    const isChosen = chosen.includes(id)
    const isKnown = listed.some((entry) => Object.keys(entry).length > 0)
    const keys = stringsIn(
      listed.map((entry) => entry.env),
      isChosen || isKnown ? [`${prefix}_API_KEY`, `${prefix}_BASE_URL`] : [],
    )
    const own = {
      read: [],
      variables: exactly(keys.filter((name) => isChosen || /_(API_KEY|BASE_URL)$/.test(name))),
      endpoints: originsIn(
        env,
        // The catalogue has providers on local ports, such as 8080.
        stringsIn(listed.map(({ api }) => api)).filter((url) => isChosen || url.startsWith('https:')),
        isChosen || isKnown ? valuesOf(env, new RegExp(`^${prefix}_BASE_URL$`)) : [],
      ),
    }
    const cloud =
      isChosen &&
      (id === 'amazon-bedrock'
        ? aws
        : id.startsWith('google-vertex')
          ? googleCloud
          : id.startsWith('azure') && azure)
    return cloud ? [own, cloud(env)] : own
  })
}
