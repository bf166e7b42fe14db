import { isRefusal, planImport, readCanvasFile } from '@wireroom/rules'
import { type ReactNode, useMemo } from 'react'
import { useFrame } from '../../data/frame/frame-context.ts'
import { useWorkspace } from '../../data/workspace/workspace.ts'
import { Button, Dialog, Form, FormActions, Notice, toast, toastRefusal } from '../../ui/controls/index.ts'
import { useCell } from '../../ui/state/use-cell.ts'
import { chooseFile, offeredFile } from './files.ts'
import { describeArrival, Review } from './review.tsx'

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

  const description = isRefusal(preview) ? undefined : describeArrival(preview.result)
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
