import { lazy, type ReactNode, Suspense } from 'react'
import { Contained } from '../controls/index.ts'
import { useCell } from '../state/use-cell.ts'
import { settingsPage } from './state.ts'

const SettingsDialog = lazy(() => import('./settings-dialog.tsx'))

/** The settings dialog, which loads when it is first opened. */
export function Settings(): ReactNode {
  const page = useCell(settingsPage)
  if (!page) return null
  return (
    <Contained quiet>
      <Suspense>
        <SettingsDialog page={page} />
      </Suspense>
    </Contained>
  )
}
