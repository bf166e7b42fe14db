// `npm run docs`: rewrites the OpenAPI file and the manual's generated tables from the built product.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { repository, startWireroom } from '../../e2e/support/wireroom.ts'
import { generate } from './generate.ts'

const wireroom = await startWireroom()
try {
  for (const [path, text] of await generate(wireroom)) writeFileSync(join(repository, path), text)
} finally {
  await wireroom.dispose()
}
