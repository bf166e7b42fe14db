import { socketPaths } from '@wireroom/protocol'
import { canvasFile } from '@wireroom/rules'
import { description, version } from '../../package.json'
import { inputOf, pathParameters, type Route } from './routes.ts'
import type { Schema } from './type-schemas.ts'

export const callers: Record<Route['admits'], string> = {
  anyone: 'no token',
  person: 'any person',
  viewer: 'viewer',
  editor: 'editor',
  owner: 'owner',
  runner: 'a runner',
  'viewer or runner': 'viewer, or its runner',
}

const sockets = [socketPaths.document(':workspace'), socketPaths.live(':workspace'), socketPaths.link]
const json = (schema: Schema) => ({ 'application/json': { schema } })

/** The answers that a route sends as bytes, of which its type says nothing. */
const files: Record<string, object> = {
  'GET W/export': json(inputOf(canvasFile)),
  'GET W/activity/export': { 'application/x-ndjson': { schema: { type: 'string' } } },
}

export function openApiOf(routes: Route[], refusal: Schema): object {
  const paths: Record<string, Record<string, object>> = {}
  for (const route of routes) {
    const path = route.path.replace(/:(\w+)/g, '{$1}')
    paths[path] = { ...paths[path], [route.verb.toLowerCase()]: operationOf(route) }
  }
  return {
    openapi: '3.1.0',
    info: {
      title: 'Wireroom',
      version,
      summary: description,
      description:
        'Written by `npm run docs`. `x-role` is the narrowest caller that a route admits. Later versions may add fields to an answer.',
    },
    servers: [{ url: 'http://127.0.0.1:4780' }],
    security: [{ token: [] }],
    paths,
    components: {
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
      responses: { Refusal: { description: 'A refusal, which names its cause', content: json(refusal) } },
    },
  }
}

function operationOf(route: Route): object {
  const { verb, path, name, summary, admits, isForwarded, query, body } = route
  const refused = { $ref: '#/components/responses/Refusal' }
  return {
    operationId: [
      verb,
      ...(name
        .split(' ')[1]
        ?.replace(/^\/api/, '')
        .replace('W', 'workspace')
        .match(/\w+/g) ?? []),
    ]
      .join('_')
      .toLowerCase(),
    summary,
    ...(isForwarded && { description: 'The runner answers this, so it gets 503 while that is away.' }),
    'x-role': admits,
    ...(admits === 'anyone' && { security: [] }),
    parameters: [
      ...pathParameters(path).map((name) => ({
        name,
        in: 'path',
        required: true,
        schema: { type: 'string' },
      })),
      ...Object.entries(query?.properties ?? {}).map(([name, schema]) => ({
        name,
        in: 'query',
        required: query?.required?.includes(name) ?? false,
        schema,
      })),
    ],
    ...(body && { requestBody: { required: Boolean(body.required?.length), content: json(body) } }),
    responses: { ...successOf(route), '4XX': refused, '503': refused },
  }
}

function successOf({ path, name, answer }: Route): object {
  if (sockets.includes(path)) return { '101': { description: 'The socket is open' } }
  const content = answer ? json(answer) : files[name]
  if (!content) throw new Error(`The answer of ${name} has no type. Send it with respond().`)
  return { '200': { description: 'Done', content } }
}
