import type { NodeId } from '@wireroom/graph'
import { type ContainerImage, dockerCreate } from '@wireroom/protocol'
import { isRefusal } from '@wireroom/rules'
import { type ReactNode, useState } from 'react'
import { Field, Input, Select, TextArea } from '../../ui/controls/index.ts'
import { parseEnvironment, parsePorts } from './container-fields.ts'
import { FormDialog } from './form-dialog.tsx'
import { useOperation } from './use-operation.ts'

export interface NewContainerProps {
  node: NodeId
  images: ContainerImage[]
  onCreated(name: string): void
  onClose(): void
}

export function NewContainer({ node, images, onCreated, onClose }: NewContainerProps): ReactNode {
  const operate = useOperation(node)
  const names = images.flatMap(({ id, tags }) => (tags.length > 0 ? tags : [id]))
  const [draft, setDraft] = useState({ image: names[0] ?? '', name: '', command: '', ports: '', env: '' })
  const [tried, setTried] = useState(false)
  const [ports, env] = [parsePorts(draft.ports), parseEnvironment(draft.env)]
  const field = (name: keyof typeof draft) => ({
    mono: true,
    value: draft[name],
    onChange: ({ target }: { target: { value: string } }) => setDraft({ ...draft, [name]: target.value }),
  })

  async function create() {
    setTried(true)
    if (!ports || !env) return
    const [name, command] = [draft.name.trim() || undefined, draft.command.trim() || undefined]
    const made = await operate(dockerCreate, { image: draft.image, name, command, ports, env })
    if (isRefusal(made)) return
    onCreated(made.name)
    onClose()
  }

  return (
    <FormDialog title="New container" action="Create and start" onSubmit={create} onClose={onClose}>
      <Field label="Image">
        <Select
          value={draft.image}
          options={names.map((value) => ({ value, label: value }))}
          onChange={(image) => setDraft({ ...draft, image })}
        />
      </Field>
      <Field label="Name">
        <Input {...field('name')} />
      </Field>
      <Field label="Command" hint="Leave it empty for the image's own.">
        <Input {...field('command')} />
      </Field>
      <Field
        label="Ports"
        hint="Published on 127.0.0.1."
        error={tried && !ports ? 'Write each as HOST:CONTAINER.' : undefined}
      >
        <Input {...field('ports')} placeholder="8080:80, 5432" />
      </Field>
      <Field label="Variables" error={tried && !env ? 'Write one NAME=value on each line.' : undefined}>
        <TextArea {...field('env')} placeholder="NAME=value" />
      </Field>
    </FormDialog>
  )
}
