// The manual, as one file in the export.
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

export const dynamic = 'force-static'

export function GET(): Response {
  const folder = join(/* turbopackIgnore: true */ process.cwd(), '../../docs')
  const files = readdirSync(folder).filter((file) => file.endsWith('.md'))
  return Response.json(
    Object.fromEntries(files.map((file) => [file, readFileSync(join(folder, file), 'utf8')])),
  )
}
