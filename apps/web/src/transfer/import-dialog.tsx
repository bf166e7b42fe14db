import { isKind } from '@wireroom/graph'
import { describeImport, type ImportPreview, isRefusal, planImport, readCanvasFile } from '@wireroom/rules'
import { Pause } from 'lucide-react'
import { type ReactNode, useMemo } from 'react'
import { Button, Dialog, Form, FormActions, Notice, toast, toastRefusal } from '../controls/index.ts'
import { useWorkspace } from '../document/workspace.ts'
import { useFrame } from '../frame/frame-context.ts'
import { KindIcon } from '../kinds/kind-icon.tsx'
import { showHidden } from '../panels/inbox/show-hidden.ts'
import { useCell } from '../state/use-cell.ts'
import { chooseFile, offeredFile } from './files.ts'
import styles from './transfer.module.css'

const rowsShown = 200
const close = () => offeredFile.set(undefined)

export function ImportDialog(): ReactNode {
  const offered = useCell(offeredFile)
  return offered && <Offer {...offered} />
}

function Offer({ name, bytes }: { name: string; bytes: ArrayBuffer }): ReactNode {
  const { graph, me, history } = useWorkspace()
  const { canvas } = useFrame()
  const file = useMemo(() => readCanvasFile(bytes), [bytes])
  const preview = useMemo(() => (isRefusal(file) ? file : planImport(graph, me, file)), [graph, me, file])

  function add() {
    // Planned again, since others may have edited while this was open.
    const plan = isRefusal(file) ? file : planImport(graph, me, file)
    if (isRefusal(plan)) return void toastRefusal(plan)
    history.apply(plan.changes)
    close()
    canvas?.zoomToFit()
    toast(`Imported ${name}. Ctrl+Z takes it back.`)
  }

  // A count stays on the line of what it counts.
  const description = isRefusal(preview)
    ? undefined
    : `Adds ${describeImport(preview.result).replace(/(?<=\d) /g, '\u00a0')}.`
  return (
    <Dialog title={`Import ${name}`} description={description} width={560} onClose={close}>
      <Form onSubmit={add}>
        {isRefusal(preview) ? (
          <Notice tone="failed">{preview.message}</Notice>
        ) : (
          <Review {...preview.result} />
        )}
        <FormActions>
          <Button onClick={close}>Cancel</Button>
          {isRefusal(preview) ? (
            <Button onClick={chooseFile}>Choose another file</Button>
          ) : (
            <Button type="submit" variant="primary">
              Add to the Canvas
            </Button>
          )}
        </FormActions>
      </Form>
    </Dialog>
  )
}

function Review({ review, nodes }: ImportPreview): ReactNode {
  const rows = review.slice(0, rowsShown).map((row, key) => ({ key, ...row }))
  return (
    <>
      {rows.length > 0 && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and holds nothing else to focus.
        <ul className={styles.review} aria-label="Settings to check" tabIndex={0}>
          {rows.map(({ key, kind, label, setting, value }) => (
            <li key={key}>
              <span className={styles.node}>
                {isKind(kind) && <KindIcon kind={kind} />}
                <span>{showHidden(label)}</span>
              </span>
              <span className={styles.setting}>{setting}</span>
              <code>{showHidden(value)}</code>
            </li>
          ))}
          {review.length > rows.length && (
            <li className={styles.more}>
              {(review.length - rows.length).toLocaleString('en')} more are in the file
            </li>
          )}
        </ul>
      )}
      {['agent', 'terminal', 'schedule'].some((kind) => nodes[kind]) && (
        <Notice icon={Pause}>
          Nothing runs yet. Agents and Terminals arrive stopped, and Schedules paused.
        </Notice>
      )}
    </>
  )
}
