import { autocompletion } from '@codemirror/autocomplete'
import { MySQL, PostgreSQL, SQLite, sql as sqlSupport } from '@codemirror/lang-sql'
import { EditorView } from '@codemirror/view'
import type { NodeId } from '@wireroom/graph'
import { queryLimits, type TableEntry } from '@wireroom/protocol'
import { Play } from 'lucide-react'
import { type ReactNode, useMemo, useState } from 'react'
import { useKeptDraft } from '../../data/workspace/use-kept-draft.ts'
import { Button, Checkbox, Kbd } from '../../ui/controls/index.ts'
import { CodeEditor } from '../../ui/text/code-editor.tsx'
import panes from '../../widgets/card/panes.module.css'
import styles from './database.module.css'
import type { EngineName } from './engines.ts'

interface QueryEditorProps {
  node: NodeId
  engine: EngineName
  tables: TableEntry[]
  onRun(sql: string, writes: boolean): void
}

const dialects = { postgres: PostgreSQL, mysql: MySQL, sqlite: SQLite }

export function QueryEditor({ node, engine, tables, onRun }: QueryEditorProps): ReactNode {
  const { text: draft = '', keep: setDraft } = useKeptDraft(node)
  const [selection, setSelection] = useState('')
  const [writes, setWrites] = useState(false)
  const extensions = useMemo(
    () => [
      sqlSupport({
        dialect: dialects[engine],
        upperCaseKeywords: true,
        schema: tables.map(({ name }) => name),
      }),
      // Only on Ctrl+Space: a list that opens by itself takes the Enter that was meant for a new line.
      autocompletion({ activateOnTyping: false, icons: false }),
      EditorView.updateListener.of(({ state }) =>
        setSelection(state.sliceDoc(state.selection.main.from, state.selection.main.to)),
      ),
    ],
    [engine, tables],
  )
  const sql = selection.trim() || draft.trim()
  const run = () => sql && onRun(sql, writes)

  return (
    <>
      <div className={styles.editor}>
        <CodeEditor
          label="SQL"
          placeholder="SELECT …"
          value={draft}
          maxLength={queryLimits.sqlCharacters}
          extensions={extensions}
          onSubmit={run}
          onChange={setDraft}
        />
      </div>
      <div className={panes.bar}>
        <Button size="sm" variant="primary" icon={Play} disabled={!sql} onClick={run}>
          {selection.trim() ? 'Run selection' : 'Run'}
        </Button>
        <Kbd>Ctrl+Enter</Kbd>
        <span className={panes.fill} />
        <div className={styles.writes}>
          <Checkbox label="Allow writes" checked={writes} onChange={setWrites} />
        </div>
      </div>
    </>
  )
}
