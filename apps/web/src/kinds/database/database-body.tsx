import { type DatabaseState, watchDatabase } from '@wireroom/protocol'
import { KeyRound, Unplug } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useStream } from '../../data/workspace/hooks.ts'
import { useWorkspace } from '../../data/workspace/workspace.ts'
import { EmptyState, Notice } from '../../ui/controls/index.ts'
import type { BodyProps } from '../../widgets/card/kind-view.ts'
import panes from '../../widgets/card/panes.module.css'
import styles from './database.module.css'
import { engines } from './engines.ts'
import { QueryEditor } from './query-editor.tsx'
import { RunView } from './run-view.tsx'
import { SchemaTree } from './schema-tree.tsx'
import { UrlForm } from './url-form.tsx'
import { useQueries } from './use-queries.ts'

const noTables: never[] = []

export default function DatabaseBody({ node, active }: BodyProps<'database'>): ReactNode {
  const { canEdit } = useWorkspace()
  const [database, setDatabase] = useState<DatabaseState>()
  const down = useStream(watchDatabase, { node: node.id }, setDatabase)
  const queries = useQueries(node.id, active)
  const { engine, path } = node.config

  if (down) {
    return (
      <EmptyState icon={Unplug} title="The Database is out of reach">
        {down.message}
      </EmptyState>
    )
  }
  if (!database) return <EmptyState loading title="Connecting" />
  if (database.state === 'unset') {
    return (
      <EmptyState
        icon={KeyRound}
        title={`Connect to ${engines[engine].title}`}
        action={
          canEdit && (
            <div className={styles.connect}>
              <UrlForm node={node} />
            </div>
          )
        }
      >
        {!canEdit && 'An editor can enter its URL here.'}
      </EmptyState>
    )
  }

  const connected = database.state === 'connected' ? database : undefined
  const tables = connected?.tables ?? noTables
  return (
    <>
      <div className={`${panes.split} ${styles.split}`}>
        <SchemaTree
          node={node.id}
          tables={connected?.tables}
          revision={connected?.revision}
          onPreview={canEdit ? (table) => queries.start(`SELECT * FROM ${table} LIMIT 100`) : undefined}
        />
        <div className={panes.pane}>
          {database.state === 'failed' && (
            <Notice tone="failed" className={panes.notice}>
              {database.problem}
              {database.isRetried && ' Wireroom keeps trying.'}
            </Notice>
          )}
          {canEdit && <QueryEditor node={node.id} engine={engine} tables={tables} onRun={queries.start} />}
          <RunView node={node} queries={queries} />
        </div>
      </div>
      <div className={panes.foot}>
        <span className={panes.fill}>{database.address ?? path}</span>
        {connected?.superuser && (
          <span className={styles.warning}>
            Signed in as a superuser. Give agents a role that can do less.
          </span>
        )}
      </div>
    </>
  )
}
