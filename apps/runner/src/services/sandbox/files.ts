import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { digestOf } from '../../platform/store/digest.ts'

/** The files that the runner writes for sandboxes to read. Each is named by its text, so sandboxes share them. */
export class GeneratedFiles {
  /** What an earlier runner wrote may hold a login that has been taken back since. */
  constructor(readonly folder: string) {
    rmSync(folder, { recursive: true, force: true })
  }

  pathOf(text: string | Buffer, extension = ''): string {
    const path = join(this.folder, digestOf(text, 'hex').slice(0, 32) + extension)
    if (!existsSync(path)) {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 })
      writeFileSync(path, text, { mode: 0o600 })
    }
    return path
  }
}
