import { limits } from '@wireroom/graph'
import type { DeletedNote } from '@wireroom/protocol'
import { clip } from '@wireroom/rules'
import type { ReactNode } from 'react'
import { useResource } from '../../data/api/use-resource.ts'
import { useWorkspace } from '../../data/workspace/workspace.ts'
import { KindIcon } from '../../kinds/kind-icon.tsx'
import { Button, TimeAgo, toast } from '../../ui/controls/index.ts'
import { Row, Rows, Section } from './parts.tsx'

const excerptLength = 36

export function DeletedPage(): ReactNode {
  const deleted = useResource<{ notes: DeletedNote[] }>(`/api/workspaces/${useWorkspace().id}/deleted`)

  async function restore({ id, label }: DeletedNote) {
    if (await deleted.change('POST', `/${id}/restore`)) toast(`"${label}" is back on the Canvas.`)
  }

  return (
    <Section
      title="Recently deleted"
      about={`Sticky Notes stay here for ${limits.deletedDays} days, and come back without their wires.`}
      of={deleted}
    >
      <Rows none="No note has been deleted lately.">
        {deleted.value?.notes.map((note) => (
          <Row
            key={note.id}
            name={note.label}
            lead={<KindIcon kind="note" />}
            detail={
              <>
                <TimeAgo at={note.deletedAt} /> · {clip(note.excerpt, excerptLength)}
              </>
            }
            end={{ verb: 'Delete for good', run: () => deleted.change('DELETE', `/${note.id}`) }}
          >
            <Button size="sm" onClick={() => restore(note)}>
              Restore
            </Button>
          </Row>
        ))}
      </Rows>
    </Section>
  )
}
