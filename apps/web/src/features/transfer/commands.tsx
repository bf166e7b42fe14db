import { Download, Trash2, Upload } from 'lucide-react'
import type { ReactNode } from 'react'
import { useWorkspace } from '../../data/workspace/workspace.ts'
import { MenuItem } from '../../ui/controls/index.ts'
import type { Command } from '../navigation/commands.ts'
import { settingsPage } from '../settings/state.ts'
import { chooseFile, downloadCanvas } from './files.ts'

export function useTransferCommands(): Command[] {
  const { name, graph, canEdit } = useWorkspace()
  return [
    { title: 'Export the Canvas', icon: Download, run: () => downloadCanvas(name, graph) },
    ...(canEdit
      ? [
          { title: 'Import a Canvas…', icon: Upload, run: chooseFile },
          { title: 'Recently deleted…', icon: Trash2, run: () => settingsPage.set('Recently deleted') },
        ]
      : []),
  ]
}

export function TransferMenuItems(): ReactNode {
  return useTransferCommands().map(({ title, icon, run }) => (
    <MenuItem key={title} icon={icon} onSelect={run}>
      {title}
    </MenuItem>
  ))
}
