import type { NodeId } from '@wireroom/graph'
import {
  type ContainerImage,
  composeActions,
  dockerCompose,
  dockerCreate,
  dockerPull,
} from '@wireroom/protocol'
import { isRefusal } from '@wireroom/rules'
import { ChevronDown, Download, Plus } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import {
  Button,
  Dialog,
  Field,
  Form,
  FormActions,
  Input,
  Menu,
  MenuItem,
  Select,
  TextArea,
  useAction,
} from '../../controls/index.ts'
import { parseEnvironment, parsePorts } from './container-fields.ts'
import { useOperation } from './use-operation.ts'

interface EngineActionsProps {
  node: NodeId
  images: ContainerImage[]
  onCreated(name: string): void
}

export function EngineActions(props: EngineActionsProps) {
  const operate = useOperation(props.node)
  const [dialog, setDialog] = useState<'create' | 'pull'>()
  const [image, setImage] = useState('')
  const close = () => setDialog(undefined)
  const compose = (
    <Button size="sm" variant="ghost">
      Compose <ChevronDown size={12} />
    </Button>
  )

  function pull() {
    void operate(dockerPull, { image })
    close()
  }

  return (
    <>
      <Button
        size="sm"
        variant="ghost"
        icon={Plus}
        disabled={props.images.length === 0}
        onClick={() => setDialog('create')}
      >
        New container
      </Button>
      <Button size="sm" variant="ghost" icon={Download} onClick={() => setDialog('pull')}>
        Pull image
      </Button>
      <Menu trigger={compose} align="end">
        {composeActions.map((action) => (
          <MenuItem key={action} onSelect={() => operate(dockerCompose, { action })}>
            compose {action}
          </MenuItem>
        ))}
      </Menu>
      {dialog === 'create' && <NewContainer {...props} onClose={close} />}
      {dialog === 'pull' && (
        <FormDialog title="Pull image" action="Pull" onSubmit={pull} onClose={close}>
          <Field label="Image">
            <Input
              autoFocus
              mono
              required
              placeholder="postgres:17"
              value={image}
              onChange={({ target }) => setImage(target.value)}
            />
          </Field>
        </FormDialog>
      )}
    </>
  )
}

function NewContainer({ node, images, onCreated, onClose }: EngineActionsProps & { onClose(): void }) {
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

interface FormDialogProps {
  title: string
  action: string
  onSubmit(): unknown
  onClose(): void
  children: ReactNode
}

function FormDialog({ title, action, onSubmit, onClose, children }: FormDialogProps) {
  const { busy, run } = useAction()
  return (
    <Dialog title={title} onClose={onClose}>
      <Form onSubmit={() => run(async () => onSubmit())}>
        {children}
        <FormActions>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" busy={busy}>
            {action}
          </Button>
        </FormActions>
      </Form>
    </Dialog>
  )
}
