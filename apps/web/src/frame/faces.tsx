import { Avatar, Badge, Tooltip } from '../controls/index.ts'
import { usePresence, useWorkspace } from '../document/workspace.ts'
import { useFrame } from './frame-context.ts'
import styles from './top-bar.module.css'

const facesShown = 5

/** The other people here, once each however many pages they have open. A click jumps to where one works. */
export function Faces() {
  const { me, graph } = useWorkspace()
  const { showNode } = useFrame()
  const people = usePresence((visitors) => {
    const others = visitors.filter(({ user }) => user.id !== me.id)
    const byId = new Map(
      others.map(({ user, inside, selection }) => [user.id, { ...user, at: inside ?? selection?.[0] }]),
    )
    return [...byId.values()]
  })
  const rest = people.slice(facesShown)
  return (
    <div className={styles.faces}>
      {people.slice(0, facesShown).map(({ id, name, color, at }) => {
        const node = at === undefined ? undefined : graph.node(at)
        return (
          <Tooltip key={id} content={node ? `${name}, at ${node.label}` : name}>
            <button type="button" onClick={() => node && showNode(node.id)}>
              <Avatar name={name} color={color} />
            </button>
          </Tooltip>
        )
      })}
      {rest.length > 0 && <Badge title={rest.map(({ name }) => name).join(', ')}>+{rest.length}</Badge>}
    </div>
  )
}
