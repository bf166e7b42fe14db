import { type DatabaseState, setSecret, testDatabase } from '@wireroom/protocol'
import { isRefusal } from '@wireroom/rules'
import { CircleCheck } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useStatus } from '../../data/workspace/hooks.ts'
import { useDraft } from '../../data/workspace/use-draft.ts'
import { useWorkspace } from '../../data/workspace/workspace.ts'
import {
  Button,
  Field,
  Form,
  FormActions,
  Input,
  Notice,
  toastRefusal,
  useAction,
} from '../../ui/controls/index.ts'
import type { NodeProps } from '../../widgets/card/kind-view.ts'
import { CheckoutField } from '../../widgets/worktree/checkout-field.tsx'
import styles from './database.module.css'
import { UrlForm } from './url-form.tsx'

export default function DatabaseSettings({ node }: NodeProps<'database'>): ReactNode {
  const { live, edit } = useWorkspace()
  const now = useStatus(node.id)?.summary?.state
  const [found, setFound] = useState<DatabaseState>()
  const { busy, run } = useAction()
  const path = useDraft(node.config.path ?? '', (text) => {
    if (text.trim()) void edit([{ op: 'configure', node: node.id, config: { path: text.trim() } }])
  })

  async function test() {
    const state = toastRefusal(await live.call(testDatabase, { node: node.id }))
    setFound(isRefusal(state) ? undefined : state)
  }

  const testButton = (
    <Button busy={busy} disabled={now === 'unset'} onClick={() => run(test)}>
      Test connection
    </Button>
  )
  return (
    <div className={styles.settings}>
      {node.config.engine === 'sqlite' ? (
        <Form onSubmit={path.onBlur}>
          <CheckoutField node={node} />
          <Field label="File" hint="Relative to the project folder.">
            <Input
              mono
              value={path.value}
              onChange={({ target }) => path.onChange(target.value)}
              onBlur={path.onBlur}
            />
          </Field>
          <FormActions>{testButton}</FormActions>
        </Form>
      ) : (
        <UrlForm node={node}>
          <Button
            variant="ghost"
            disabled={now === 'unset'}
            onClick={() => live.call(setSecret, { node: node.id, value: null }).then(toastRefusal)}
          >
            Forget
          </Button>
          {testButton}
        </UrlForm>
      )}
      {found?.state === 'failed' && now === 'failed' && <Notice tone="failed">{found.problem}</Notice>}
      {found?.state === 'connected' && now === 'connected' && (
        <Notice tone="good" icon={CircleCheck}>
          {found.server} answers{found.address && ` at ${found.address}`}.
        </Notice>
      )}
    </div>
  )
}
