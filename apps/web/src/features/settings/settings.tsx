import type { ReactNode } from 'react'
import { LazyDialog, lazyView } from '../../ui/controls/index.ts'
import { useCell } from '../../ui/state/use-cell.ts'
import { settingsPage } from './state.ts'

const SettingsDialog = lazyView(() => import('./settings-dialog.tsx'))

export function Settings(): ReactNode {
  const page = useCell(settingsPage)
  if (!page) return null
  return (
    <LazyDialog title="Settings" onClose={() => settingsPage.set(undefined)}>
      <SettingsDialog page={page} />
    </LazyDialog>
  )
}
