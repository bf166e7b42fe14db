import { textOf, type WireFormat } from './format.ts'

type Tool = { name?: string; tools?: Tool[] }

interface Body {
  tools?: Tool[]
  input: { type: string; role?: string; content?: { text?: string }[]; output?: unknown }[]
}

/** The Responses API, which Codex speaks. A tool in a namespace is listed as `namespace.name`. */
export const responses: WireFormat = {
  path: /^\/v1\/responses$/,

  read: ({ tools = [], input }: Body) => ({
    tools: tools.flatMap(({ name, tools }) => tools?.map((tool) => `${name}.${tool.name}`) ?? name ?? []),
    prompts: input
      .filter(({ role }) => role === 'user')
      .flatMap(({ content = [] }) => content.flatMap(({ text }) => text ?? [])),
    results: input.filter(({ type }) => type.endsWith('call_output')).map(({ output }) => textOf(output)),
  }),

  events(reply, id) {
    const response = { id: `resp_${id}` }
    const item =
      'text' in reply
        ? {
            type: 'message',
            role: 'assistant',
            id: `msg_${id}`,
            content: [{ type: 'output_text', ...reply }],
          }
        : {
            type: 'function_call',
            call_id: `call_${id}`,
            namespace: reply.namespace,
            name: reply.tool,
            arguments: JSON.stringify(reply.input),
          }
    return [
      { type: 'response.created', response },
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response },
    ]
  },
}
