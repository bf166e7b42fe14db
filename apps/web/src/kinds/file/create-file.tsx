import { Upload } from 'lucide-react'
import { type ReactNode, useRef } from 'react'
import { useWorkspace } from '../../data/workspace/workspace.ts'
import { Button, Form, FormActions, toastRefusal, useAction } from '../../ui/controls/index.ts'
import type { CreateProps } from '../../widgets/card/kind-view.ts'
import { labelFor } from '../../widgets/files/paths.ts'
import { upload } from '../../widgets/files/upload.ts'
import { FilePicker } from './file-picker.tsx'

export default function CreateFile({ worktree, onCreate, onCancel }: CreateProps): ReactNode {
  const { live } = useWorkspace()
  const chooser = useRef<HTMLInputElement>(null)
  const { busy, run } = useAction()
  const add = (path: string) => onCreate({ label: labelFor(path), config: { path } })
  const addUpload = (file: File | undefined) =>
    file &&
    run(
      () => upload(live, file, worktree).then(toastRefusal),
      ({ path }) => add(path),
    )

  return (
    <Form>
      <FilePicker worktree={worktree} canCreate onPick={add} />
      <input hidden ref={chooser} type="file" onChange={({ target }) => addUpload(target.files?.[0])} />
      <FormActions>
        <Button onClick={onCancel}>Cancel</Button>
        <Button icon={Upload} busy={busy} onClick={() => chooser.current?.click()}>
          Upload a file
        </Button>
      </FormActions>
    </Form>
  )
}
