// `npm run docs`: rewrites the OpenAPI file and the manual's generated tables from the built product.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { repository } from '../../e2e/support/wireroom.ts'
import { generate } from './generate.ts'

for (const [path, text] of await generate()) writeFileSync(join(repository, path), text)
