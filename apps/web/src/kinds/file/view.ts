import { File } from 'lucide-react'
import { lazy } from 'react'
import type { KindView } from '../kind-view.ts'

export const fileView: KindView<'file'> = {
  icon: File,
  description: 'A file of the project: text to edit together, an image or a PDF',
  Body: lazy(() => import('./file-body.tsx')),
  Settings: lazy(() => import('./file-settings.tsx')),
  Create: lazy(() => import('./create-file.tsx')),
  receiveFiles: async (...drop) => (await import('./receive-files.ts')).receiveFiles(...drop),
}
