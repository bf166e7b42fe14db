import { kinds } from '@wireroom/graph'
import { isRefusal } from '@wireroom/rules'
import type { Workspace } from '../../data/workspace/workspace.ts'
import { toast, toastRefusal } from '../../ui/controls/overlays/toast.ts'
import { labelFor } from '../../widgets/files/paths.ts'
import { upload } from '../../widgets/files/upload.ts'

const gap = 40

/** Uploads each file, and adds a File for it, in a row that starts where they were dropped. */
export async function receiveFiles(
  files: File[],
  at: { x: number; y: number },
  { live, edit }: Workspace,
): Promise<void> {
  let { x } = at
  for (const file of files) {
    const progress = toast.loading(`Uploading ${file.name}`)
    const uploaded = toastRefusal(await upload(live, file))
    toast.dismiss(progress)
    if (isRefusal(uploaded)) continue
    await edit([
      {
        op: 'create',
        kind: 'file',
        label: labelFor(uploaded.path),
        config: { path: uploaded.path },
        box: { x, y: at.y },
      },
    ])
    x += kinds.file.size.w + gap
  }
}
