import type { NodeId } from '@wireroom/graph'
import { describeTable, type TableEntry } from '@wireroom/protocol'
import { isRefusal } from '@wireroom/rules'
import { ChevronDown, ChevronRight, Eye, KeyRound, Link2, Play, Table2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useAnswer } from '../../data/workspace/use-answer.ts'
import { IconButton, Input, Spinner } from '../../ui/controls/index.ts'
import panes from '../../widgets/card/panes.module.css'
import styles from './database.module.css'

interface SchemaTreeProps {
  node: NodeId
  /** Undefined while it is not connected. */
  tables: (TableEntry & { sql: string })[] | undefined
  revision: string | undefined
  onPreview?(sqlName: string): void
}

const tablesShown = 200

export function SchemaTree({ node, tables, revision, onPreview }: SchemaTreeProps): ReactNode {
  const [filter, setFilter] = useState('')
  const [open, setOpen] = useState<string[]>([])
  const matches = tables?.filter(({ name }) => name.toLowerCase().includes(filter.trim().toLowerCase())) ?? []
  return (
    <nav className={panes.side} aria-label="Tables">
      <Input
        className={styles.filter}
        aria-label="Filter tables"
        placeholder="Filter tables"
        value={filter}
        onChange={({ target }) => setFilter(target.value)}
      />
      <div className={panes.scroll}>
        {matches.slice(0, tablesShown).map(({ name, type, sql }) => {
          const isOpen = open.includes(name)
          return (
            <div key={sql}>
              <div className={panes.row}>
                <button
                  type="button"
                  title={name}
                  aria-expanded={isOpen}
                  onClick={() => setOpen(isOpen ? open.filter((each) => each !== name) : [...open, name])}
                >
                  {isOpen ? <ChevronDown size={12} /> : <ChevronRight size={12} />}
                  {type === 'view' ? <Eye size={14} /> : <Table2 size={14} />}
                  <span className={panes.fill}>{name}</span>
                </button>
                {onPreview && (
                  <IconButton
                    size="sm"
                    icon={Play}
                    label={`Show rows of ${name}`}
                    onClick={() => onPreview(sql)}
                  />
                )}
              </div>
              {isOpen && <Columns node={node} table={name} revision={revision} />}
            </div>
          )
        })}
        {tables && matches.length === 0 && <p className={styles.aside}>No tables{filter && ' match'}.</p>}
        {matches.length > tablesShown && (
          <p className={styles.aside}>Filter to see {matches.length - tablesShown} more.</p>
        )}
      </div>
    </nav>
  )
}

function Columns({ node, table, revision }: { node: NodeId; table: string; revision?: string }): ReactNode {
  const description = useAnswer(describeTable, { node, table }, revision)
  if (!description || isRefusal(description))
    return <p className={styles.aside}>{description?.message ?? <Spinner />}</p>
  const { columns, primaryKey, foreignKeys } = description
  return (
    <ul className={styles.columns}>
      {columns.map(({ name, type, nullable, generated }) => {
        const other = foreignKeys.find((key) => key.columns.includes(name))?.table
        return (
          <li
            key={name}
            title={`${name} ${type}${nullable ? '' : ' not null'}${generated ? `, ${generated}` : ''}${other ? `, references ${other}` : ''}`}
          >
            {primaryKey.includes(name) ? <KeyRound size={11} /> : other ? <Link2 size={11} /> : <i />}
            <span>{name}</span>
            <span className={panes.fill}>{type.toLowerCase()}</span>
          </li>
        )
      })}
    </ul>
  )
}
