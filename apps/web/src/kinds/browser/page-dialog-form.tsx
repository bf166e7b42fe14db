import { limits, type NodeId } from '@wireroom/graph'
import { browserDialog, type PageDialog } from '@wireroom/protocol'
import { type ReactNode, useState } from 'react'
import { useWorkspace } from '../../data/workspace/workspace.ts'
import {
  Button,
  Form,
  FormActions,
  Input,
  Scroller,
  toastRefusal,
  useAction,
} from '../../ui/controls/index.ts'
import panes from '../../widgets/card/panes.module.css'
import styles from './browser.module.css'

/** A page's dialog is no part of its picture, so it is drawn over that. It takes no focus, as anyone may have caused it. */
export function PageDialogForm({ node, dialog }: { node: NodeId; dialog: PageDialog }): ReactNode {
  const { live, canEdit } = useWorkspace()
  const { busy, run } = useAction()
  const [text, setText] = useState(dialog.text)
  const [yes, no] = dialog.type === 'beforeunload' ? ['Leave', 'Stay'] : ['OK', 'Cancel']
  const answer = (accept: boolean) =>
    run(() => live.call(browserDialog, { node, id: dialog.id, accept, text }).then(toastRefusal))

  return (
    <div className={styles.asking}>
      <Form aria-label="The page asks" onSubmit={() => answer(true)}>
        <strong>The page asks</strong>
        <Scroller className={styles.question} label="Its question">
          {dialog.message}
        </Scroller>
        {canEdit && text !== undefined && (
          <Input
            aria-label="Answer"
            maxLength={limits.message}
            value={text}
            onChange={({ target }) => setText(target.value)}
          />
        )}
        {canEdit ? (
          <FormActions>
            <Button disabled={busy} onClick={() => answer(false)}>
              {no}
            </Button>
            <Button type="submit" variant="primary" disabled={busy}>
              {yes}
            </Button>
          </FormActions>
        ) : (
          <span className={panes.faint}>An editor can answer this.</span>
        )}
      </Form>
    </div>
  )
}
