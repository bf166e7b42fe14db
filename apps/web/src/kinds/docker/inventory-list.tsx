import type { Inventory } from '@wireroom/protocol'
import { Layers } from 'lucide-react'
import type { ReactNode } from 'react'
import panes from '../../widgets/card/panes.module.css'
import styles from './docker.module.css'

interface InventoryListProps {
  inventory: Inventory
  /** A container's name. */
  picked: string | undefined
  onPick(name: string | undefined): void
}

/** Those of a program that SIGTERM or SIGKILL has ended, as Stop does. */
const stoppedCodes = [143, 137]

const megabytes = new Intl.NumberFormat(undefined, {
  style: 'unit',
  unit: 'megabyte',
  maximumSignificantDigits: 3,
})

export function InventoryList({
  inventory: { containers, images },
  picked,
  onPick,
}: InventoryListProps): ReactNode {
  return (
    <nav className={panes.side} aria-label="Containers and images">
      <div className={panes.scroll}>
        <h4 className={styles.group}>Containers · {containers.length}</h4>
        {containers.map(({ id, name, state, exitCode }) => (
          <div key={id} className={panes.row}>
            <button
              type="button"
              aria-current={name === picked}
              onClick={() => onPick(name === picked ? undefined : name)}
            >
              <i
                className={styles.dot}
                data-state={exitCode && !stoppedCodes.includes(exitCode) ? 'failed' : state}
              />
              <span className={panes.fill}>{name}</span>{' '}
              <span className={panes.faint}>{exitCode ? `${state} (${exitCode})` : state}</span>
            </button>
          </div>
        ))}
        <h4 className={styles.group}>Images · {images.length}</h4>
        {images.flatMap(({ id, tags, bytes }) =>
          (tags.length > 0 ? tags : [id]).map((name) => (
            <div key={`${id} ${name}`} className={styles.image} title={name}>
              <Layers size={12} />
              <span className={panes.fill}>{name}</span>
              <span className={panes.faint}>{megabytes.format(bytes / 1e6)}</span>
            </div>
          )),
        )}
      </div>
    </nav>
  )
}
