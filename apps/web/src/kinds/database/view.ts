import { Database } from 'lucide-react'
import { lazy } from 'react'
import type { KindView } from '../kind-view.ts'

export const databaseView: KindView<'database'> = {
  icon: Database,
  description: 'SQLite, PostgreSQL or MySQL, with a query grid',
  Body: lazy(() => import('./database-body.tsx')),
  Settings: lazy(() => import('./database-settings.tsx')),
  Create: lazy(() => import('./create-database.tsx')),
}
