import { isRefusal } from '@wireroom/rules'
import { Upload } from 'lucide-react'
import { useRef, useState } from 'react'
import { Button, Form, FormActions, toastRefusal } from '../../controls/index.ts'
import { useWorkspace } from '../../document/workspace.ts'
import type { CreateProps } from '../kind-view.ts'
import { FilePicker } from './file-picker.tsx'
import { labelFor } from './paths.ts'
import { upload } from './upload.ts'

export default function CreateFile({ onCreate, onCancel }: CreateProps) {
  const { live } = useWorkspace()
  const chooser = useRef<HTMLInputElement>(null)
  const [uploading, setUploading] = useState(false)
  const add = (path: string) => onCreate({ label: labelFor(path), config: { path } })

  async function addUpload(file: File | undefined) {
    if (!file) return
    setUploading(true)
    const uploaded = toastRefusal(await upload(live, file))
    setUploading(false)
    if (!isRefusal(uploaded)) await add(uploaded.path)
  }

  return (
    <Form>
      <FilePicker canCreate onPick={add} />
      <input hidden ref={chooser} type="file" onChange={({ target }) => addUpload(target.files?.[0])} />
      <FormActions>
        <Button onClick={onCancel}>Cancel</Button>
        <Button icon={Upload} busy={uploading} onClick={() => chooser.current?.click()}>
          Upload a file
        </Button>
      </FormActions>
    </Form>
  )
}
