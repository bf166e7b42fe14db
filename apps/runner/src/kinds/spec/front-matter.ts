// Wireroom keeps all that it knows of a Specification under one key, and rewrites no other line of the file.
import { findFrontMatter, type SpecOutput, type SpecStatus, specStatuses } from '@wireroom/protocol'
import { isRefusal, type Refusal, refuse } from '@wireroom/rules'
import { Document, isMap, isNode, isScalar, parseDocument, Scalar, YAMLMap, YAMLSeq } from 'yaml'
import { z } from 'zod'

const ownKey = 'wireroom'
const format = 1
const longestFrontMatter = 256 * 1024
export const mostOutputs = 200

export interface Spec {
  id?: string
  status: SpecStatus
  outputs: SpecOutput[]
  body: string
}

/** Every scalar is read as text, so that a commit such as 1234e56 is not taken for a number. */
const yamlOptions = { schema: 'failsafe', logLevel: 'silent' } as const

/** In YAML, a key with nothing after it is as good as absent. */
const optional = <T extends z.ZodType>(schema: T) =>
  z.preprocess((value) => (value === '' || value === null ? undefined : value), schema.optional())

const output = z.preprocess(
  (item) => (typeof item === 'string' ? { ref: item } : item),
  z.object({ ref: z.string(), remark: optional(z.string()) }),
)
const ownFields = optional(
  z.object({
    version: optional(z.string().regex(/^\d+$/, 'must be a whole number')),
    id: optional(z.string()),
    status: optional(z.string()),
    outputs: optional(z.array(output)),
  }),
)

const broken = (cause: string) => refuse('invalid', `The front matter cannot be read: ${cause}`)

interface Parsed {
  /** Where the YAML is in the text. Without front matter, undefined. */
  at?: { from: number; to: number }
  root?: YAMLMap
  fields: z.infer<typeof ownFields>
  body: string
}

function parse(text: string): Parsed | Refusal {
  if (/^\+\+\+[ \t]*\n/.test(text))
    return broken('it is TOML, between +++ lines. Use YAML, between --- lines.')
  const at = findFrontMatter(text)
  if (!at) return { fields: undefined, body: text }
  if (at.body === undefined) return broken('it is never closed. Add a --- line after it.')
  if (at.to - at.from > longestFrontMatter) return broken('it is longer than 256 KB.')

  const document = parseDocument(text.slice(at.from, at.to), { ...yamlOptions, prettyErrors: false })
  const [error] = document.errors
  if (error)
    return broken(`line ${text.slice(0, at.from + error.pos[0]).split('\n').length}: ${error.message}.`)
  const root = document.contents ?? undefined
  if (root && !isMap(root)) return broken('it is not a set of keys and values.')

  const own = root?.items.find(({ key }) => isScalar(key) && key.value === ownKey)?.value
  let value: unknown
  try {
    value = isNode(own) ? own.toJS(document) : undefined
  } catch (error) {
    return broken(`${(error as Error).message}.`)
  }
  if (Number((value as { version?: string } | undefined)?.version) > format) {
    return refuse('invalid', 'The front matter was written by a newer Wireroom. Upgrade Wireroom to use it.')
  }
  const { data: fields, error: wrong } = ownFields.safeParse(value)
  const [issue] = wrong?.issues ?? []
  if (issue) return broken(`${[ownKey, ...issue.path].join('.')}: ${issue.message}.`)
  return { at, root, fields, body: text.slice(at.body) }
}

export function readSpec(text: string): Spec | Refusal {
  const parsed = parse(text)
  if (isRefusal(parsed)) return parsed
  const { id, status: typed = 'draft', outputs = [] } = parsed.fields ?? {}
  const status = specStatuses.find(
    (each) =>
      each ===
      typed
        .trim()
        .toLowerCase()
        .replace(/[\s-]+/g, '_'),
  )
  if (status) return { id, status, outputs, body: parsed.body }
  return broken(`"${typed.slice(0, 40)}" is not a status. Use one of ${specStatuses.join(', ')}.`)
}

export interface SpecChange {
  /** The identity for a file that has none. */
  id: string
  /** Replaces the identity that it has. */
  newId?: boolean
  status?: SpecStatus
  /** An output that is already there gets the new remark. */
  add?: SpecOutput
  remove?: string
}

export function changeSpec(text: string, change: SpecChange): string | Refusal {
  const parsed = parse(text)
  if (isRefusal(parsed)) return parsed
  const { fields = {}, root } = parsed
  const old = root?.get(ownKey, true)
  const own = isMap(old) ? old : new YAMLMap()
  own.flow = false
  if (!fields.version) own.set('version', String(format))
  if (!fields.id || change.newId) own.set('id', quoted(change.id))
  if (!fields.status || change.status) own.set('status', change.status ?? 'draft')

  const { add, remove = add?.ref } = change
  if (remove !== undefined) {
    const kept = own.get('outputs', true)
    const outputs = kept instanceof YAMLSeq ? kept : new YAMLSeq()
    const earlier = fields.outputs?.find(({ ref }) => ref === remove)
    outputs.items = outputs.items.filter((_, index) => fields.outputs?.[index]?.ref !== remove)
    outputs.flow = false
    const remark = add?.remark || earlier?.remark
    if (add) outputs.add({ ref: quoted(add.ref), ...(remark && { remark: quoted(remark) }) })
    if (add && outputs.items.length > mostOutputs) {
      return refuse('too_large', `A Specification holds ${mostOutputs} outputs at most.`)
    }
    if (outputs.items.length > 0) own.set('outputs', outputs)
    else own.delete('outputs')
  }
  return withKey(text, parsed, ownKey, own)
}

/** Sets `title`, if the front matter has one. */
export function retitleFrontMatter(text: string, title: string): string | Refusal {
  const parsed = parse(text)
  if (isRefusal(parsed)) return parsed
  return parsed.root?.has('title') ? withKey(text, parsed, 'title', quoted(title)) : text
}

/** Quotes keep it text for every other reader of the file, too. */
function quoted(text: string): Scalar {
  return Object.assign(new Scalar(text), { type: Scalar.QUOTE_DOUBLE })
}

/** Replaces the lines of one top-level key, or adds them last. */
function withKey(
  text: string,
  { at, root }: Parsed,
  name: string,
  value: Scalar | YAMLMap,
): string | Refusal {
  // A comment after the key's last line is outside the lines that are replaced.
  value.comment = undefined
  const lines = new Document({ [name]: value }, yamlOptions).toString({
    lineWidth: 0,
    verifyAliasOrder: false,
  })
  if (!at) return `---\n${lines}---\n${text}`
  if (root?.flow) return broken('it is written on one line, in braces. Give each key a line of its own.')

  const yaml = text.slice(at.from, at.to)
  const pair = root?.items.find(({ key }) => isScalar(key) && key.value === name)
  const [start, end] = [pair?.key, pair?.value ?? pair?.key].map((node) =>
    isNode(node) ? node.range : undefined,
  )
  const from = start ? yaml.lastIndexOf('\n', start[0]) + 1 : yaml.length
  const to = end ? yaml.indexOf('\n', end[1] - 1) + 1 : yaml.length
  const indent = /^( *)[^\s#]/m.exec(yaml)?.[1] ?? ''
  return text.slice(0, at.from + from) + lines.replace(/^(?=.)/gm, indent) + text.slice(at.from + to)
}
