import type { ReactNode } from 'react'
import { Avatar, Badge, Tooltip } from '../../ui/controls/index.ts'
import { useOthers } from '../navigation/use-others.ts'
import styles from './top-bar.module.css'

const facesShown = 5

/** The other people here. A click follows one's view. */
export function Faces(): ReactNode {
  const people = useOthers()
  const rest = people.slice(facesShown)
  return (
    <div className={styles.faces}>
      {people.slice(0, facesShown).map(({ id, name, color, followed, toggleFollow }) => (
        <Tooltip key={id} content={`${followed ? 'Stop following' : 'Follow'} ${name}`}>
          <button type="button" aria-pressed={followed} onClick={toggleFollow}>
            <Avatar name={name} color={color} />
          </button>
        </Tooltip>
      ))}
      {rest.length > 0 && <Badge title={rest.map(({ name }) => name).join(', ')}>+{rest.length}</Badge>}
    </div>
  )
}
