import { type PageState, pageSize, watchPage } from '@wireroom/protocol'
import { CircleAlert, Globe, SquareTerminal, Unplug } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useStream } from '../../data/workspace/hooks.ts'
import { useWorkspace } from '../../data/workspace/workspace.ts'
import { EmptyState, IconButton } from '../../ui/controls/index.ts'
import type { BodyProps } from '../../widgets/card/kind-view.ts'
import panes from '../../widgets/card/panes.module.css'
import { ToolUseLine } from '../../widgets/card/tool-use-line.tsx'
import { AddressBar } from './address-bar.tsx'
import styles from './browser.module.css'
import { ConsoleFeed } from './console-feed.tsx'
import { PageDialogForm } from './page-dialog-form.tsx'
import { Screen } from './screen.tsx'

export default function BrowserBody({ node: { id }, active }: BodyProps<'browser'>): ReactNode {
  const { canEdit } = useWorkspace()
  const [page, setPage] = useState<PageState>()
  const down = useStream(watchPage, { node: id }, setPage)
  const [showsConsole, setShowsConsole] = useState(false)

  if (down || page?.state === 'failed') {
    return (
      <EmptyState icon={Unplug} title="No browser to show">
        {down?.message ?? (page?.state === 'failed' && `${page.problem} Wireroom keeps trying.`)}
      </EmptyState>
    )
  }
  const dialog = page?.state === 'open' ? page.dialog : undefined
  const cover = coverOf(page, canEdit)
  return (
    <>
      <div className={`${panes.bar} ${styles.bar}`}>
        <AddressBar node={id} page={page} />
        <IconButton
          size="sm"
          icon={SquareTerminal}
          label="Console"
          aria-pressed={showsConsole}
          onClick={() => setShowsConsole(!showsConsole)}
        />
      </div>
      <div className={styles.stage}>
        <Screen node={id} drivable={canEdit && !cover && !dialog} active={active} />
        {cover && <div className={styles.cover}>{cover}</div>}
        {dialog && <PageDialogForm key={dialog.id} node={id} dialog={dialog} />}
      </div>
      {showsConsole && <ConsoleFeed node={id} />}
      <ToolUseLine node={id}>
        {pageSize.width} × {pageSize.height}, on the runner's machine
      </ToolUseLine>
    </>
  )
}

/** What stands in for the page's picture, if anything must. */
function coverOf(page: PageState | undefined, canEdit: boolean): ReactNode {
  if (!page || page.state === 'starting')
    return <EmptyState loading title={page ? 'Starting Chromium' : 'Connecting'} />
  if (page.problem) {
    return (
      <EmptyState icon={CircleAlert} title="The page is not loaded">
        {page.problem}
      </EmptyState>
    )
  }
  if (page.state === 'open' && (page.url || page.loading)) return undefined
  return (
    <EmptyState icon={Globe} title="No page is open">
      {canEdit ? 'Enter an address above' : 'An editor can enter an address'}. It opens on the runner's
      machine, for everyone here.
    </EmptyState>
  )
}
