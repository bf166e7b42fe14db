import { CodeXml } from 'lucide-react'
import { lazyView } from '../../ui/controls/index.ts'
import type { KindView } from '../../widgets/card/kind-view.ts'

export const codeView: KindView<'code'> = {
  icon: CodeXml,
  description: "An editor with the project's tree, which an agent can work in",
  Body: lazyView(() => import('./code-body.tsx'), { onDemand: true }),
  Settings: lazyView(() => import('./code-settings.tsx')),
  Create: lazyView(() => import('./create-code.tsx')),
}
