import { composeActions, dockerCompose, dockerPull } from '@wireroom/protocol'
import { ChevronDown, Download, Plus } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { Button, Field, Input, Menu, MenuItem } from '../../ui/controls/index.ts'
import { FormDialog } from './form-dialog.tsx'
import { NewContainer, type NewContainerProps } from './new-container.tsx'
import { useOperation } from './use-operation.ts'

export function EngineActions(props: Omit<NewContainerProps, 'onClose'>): ReactNode {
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
