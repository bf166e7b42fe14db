// The file that each Node program in a sandbox loads first.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { attempt } from '../../platform/system/attempt.ts'
import { tunnelClient } from '../network/tunnel-client.ts'
import { readText } from './registries.ts'

/** Before version 9, Husky fails a whole install when it cannot write its hooks, which are sealed. */
const quietHusky = `if (/\\/husky(-install)?$/.test(process.argv[1])) process.env.HUSKY = '0'\n`

export const preloadSource = tunnelClient + quietHusky

/**
 * The option that has Node load a file first. With `--require`, Node cannot start in a folder whose `package.json` is
 * broken, as it is during a merge. `--import` can, but it keeps loaders such as ts-node from running the main script.
 */
export function preloadOption(file: string, folder: string): string {
  const manifest = join(folder, 'package.json')
  const isBroken = existsSync(manifest) && !attempt(() => JSON.parse(readText(manifest)))
  return isBroken ? `--import ${pathToFileURL(file)}` : `--require ${JSON.stringify(file)}`
}
