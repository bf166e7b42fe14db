import { parseEnv } from 'node:util'
import { isRefusal, type Refusal, refuse } from '@wireroom/rules'
import { type Document, isPair, isScalar, visit } from 'yaml'
import type { Environment } from '../../../platform/system/environment.ts'
import type { Inputs } from './inputs.ts'
import type { ComposeProgram } from './program.ts'
import { entriesOf, type Settings, settingsOf } from './reach.ts'
import { parseStrictly } from './yaml.ts'

/** A project as one file that reads no other Compose or env file. This is what is judged, approved and run. */
export interface Resolved {
  text: string
  project: Settings
  /** The few that the run still needs from `.env`. All of it could steer the programs that Compose starts. */
  variables: Environment
  /** For people to read: without the values that env files gave. */
  shown: string
}

const settingsInDotEnv = ['COMPOSE_PROJECT_NAME', 'COMPOSE_PROFILES']
const hidden = '(from an env file)'

export async function resolveProject(
  program: ComposeProgram,
  files: string[],
  inputs: Inputs,
): Promise<Resolved | Refusal> {
  const { dotEnv } = inputs
  const flags = files.map((path) => `--file=${path}`)
  // With every profile, one approval holds whichever services are named. An unused profile may be incomplete, though.
  const whole = await program.config([...flags, '--profile=*'], { dotEnv })
  const text = isRefusal(whole) ? await program.config(flags, { dotEnv }) : whole
  if (isRefusal(text)) return text
  if (text.replaceAll('$$', '').includes('$'))
    return refuse('unavailable', 'This Compose leaves a "$" in the resolved file unescaped. Upgrade it.')
  const documents = parseStrictly(text, 'The resolved file')
  if (isRefusal(documents)) return documents
  const [document] = documents
  if (!document || documents.length > 1)
    return refuse('invalid', 'Compose did not resolve the project to one file.')
  const project = settingsOf(document.toJS())

  const wanted = settingsInDotEnv.filter((name) => dotEnv.includes(name)).map((name) => ({ name, as: name }))
  for (const section of ['secrets', 'configs']) {
    for (const [key, { environment }] of entriesOf(project[section])) {
      if (typeof environment !== 'string') continue
      const as = `WIREROOM_VALUE_${wanted.length}`
      document.setIn([section, key, 'environment'], as)
      wanted.push({ name: environment, as })
    }
  }
  const values = await program.interpolate(
    wanted.map(({ name }) => `\${${name}:-}`),
    dotEnv,
  )
  if (isRefusal(values)) return values
  const isRewritten = wanted.some(({ name, as }) => name !== as)
  return {
    text: isRewritten ? document.toString() : text,
    project,
    variables: Object.fromEntries(wanted.map(({ as }, at) => [as, values[at] ?? ''])),
    shown: withoutSecrets(document, inputs),
  }
}

function withoutSecrets(original: Document, { files, dotEnv }: Inputs): string {
  const written = [...files.values()].join('\n')
  const secrets = Object.entries(parseEnv(dotEnv)).filter(
    ([name, value]) => value && /pass|secret|token|key|credential|auth|url|dsn/i.test(name),
  )
  const document = original.clone()
  visit(document, {
    Scalar(side, scalar, path) {
      if (side === 'key' || typeof scalar.value !== 'string') return
      const keys = path.filter(isPair).map(({ key }) => (isScalar(key) ? key.value : ''))
      const isVariable = keys.at(-2) === 'environment' || keys.at(-2) === 'args'
      const value = scalar.value.split('$$').join('$')
      if (written.includes(scalar.value) || written.includes(value)) return
      scalar.value = isVariable
        ? hidden
        : secrets.reduce((text, [name, secret = '']) => text.split(secret).join(`\${${name}}`), value)
    },
  })
  return document.toString({ lineWidth: 0 })
}
