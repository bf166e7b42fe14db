import { limits, randomId } from '@wireroom/graph'
import { chunkBytes, type Uploaded, uploadChunk, uploadLimit } from '@wireroom/protocol'
import { isRefusal, type Refusal, refuse } from '@wireroom/rules'
import type { Live } from '../../data/live/live.ts'

/** Copies a file into a checkout's `uploads` folder. Small chunks leave the socket free for keystrokes. */
export async function upload(live: Live, file: File, worktree?: string): Promise<Uploaded | Refusal> {
  const { name, size } = file
  if (size > limits.uploadBytes) return refuse('too_large', `"${name}" is too large. ${uploadLimit}`)
  const content = await file.arrayBuffer().catch(() => undefined)
  if (!content) return refuse('invalid', `"${name}" cannot be read. A folder cannot be uploaded.`)

  const id = randomId()
  for (let offset = 0; ; offset += chunkBytes) {
    const bytes = new Uint8Array(content.slice(offset, offset + chunkBytes))
    const answer = await live.call(uploadChunk, { upload: id, name, size, offset, bytes, worktree })
    if (isRefusal(answer)) return answer
    if (answer.path && answer.absolute) return { path: answer.path, absolute: answer.absolute }
  }
}
