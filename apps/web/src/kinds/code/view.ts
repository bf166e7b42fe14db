import { CodeXml } from 'lucide-react'
import { lazy } from 'react'
import type { KindView } from '../kind-view.ts'

export const codeView: KindView<'code'> = {
  icon: CodeXml,
  description: "An editor with the project's tree, which an agent can work in",
  Body: lazy(() => import('./code-body.tsx')),
  Settings: lazy(() => import('./code-settings.tsx')),
  Create: lazy(() => import('./create-code.tsx')),
}
