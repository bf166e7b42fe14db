import type { NodeId } from '@wireroom/graph'
import { abilitiesOf } from '@wireroom/rules'
import { memo, type ReactNode } from 'react'
import { useEditor, useValue } from 'tldraw'
import { usePaused } from '../../../data/workspace/hooks.ts'
import { useNode } from '../../../data/workspace/workspace.ts'
import { useAccess } from '../../access/use-access.ts'
import { describeAbilities } from '../../access/wording.ts'
import { cardId } from '../projection/shapes.ts'
import { selectedNode } from '../state.ts'
import { useOnScreen, useReadable } from './in-view.ts'
import styles from './view.module.css'

/** In screen pixels. A narrower card has no room for a tag beside its label. */
const narrowestTagged = 120

/** Rings each Node that the selected agent reaches, and tags it with what the agent can do there. */
export function ReachLights(): ReactNode {
  const editor = useEditor()
  const selected = useValue('selected Node', () => selectedNode(editor), [editor])
  const agent = useNode(selected ?? '', 'agent')?.id
  return agent === undefined ? null : <Lights agent={agent} />
}

const Lights = memo(function Lights({ agent }: { agent: NodeId }) {
  const paused = usePaused() !== null
  const reach = useAccess(`${agent} ${paused}`, (graph) =>
    [...graph.reach(agent)].flatMap((id) => {
      const node = id === agent ? undefined : graph.node(id)
      return node ? { id, can: describeAbilities(node.kind, abilitiesOf(graph, agent, node), paused) } : []
    }),
  )
  return reach.map((light) => <Light key={light.id} {...light} />)
})

interface LightProps {
  id: NodeId
  can: string
}

function Light(light: LightProps): ReactNode {
  return useOnScreen(cardId(light.id)) && <LightOnScreen {...light} />
}

function LightOnScreen({ id, can }: LightProps): ReactNode {
  const editor = useEditor()
  const box = useValue('box', () => editor.getShapePageBounds(cardId(id)), [editor, id])
  const readable = useReadable()
  const hasRoom = useValue('room', () => !!box && box.w * editor.getZoomLevel() >= narrowestTagged, [
    editor,
    box,
  ])
  if (!box) return null
  return (
    <div
      className={styles.light}
      data-in-reach={id}
      data-can={readable || hasRoom ? can : undefined}
      data-far={!readable}
      style={{ left: box.x, top: box.y, width: box.w, height: box.h }}
    />
  )
}
