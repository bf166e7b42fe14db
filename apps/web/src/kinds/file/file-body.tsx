import { type ReactNode, useState } from 'react'
import { Tabs } from '../../controls/index.ts'
import type { BodyProps } from '../kind-view.ts'
import { FileBar } from './file-bar.tsx'
import { FileContent } from './file-content.tsx'
import { SvgPicture } from './media-view.tsx'
import { useSharedFile } from './use-shared-file.ts'

const svgViews = [
  { value: 'image', label: 'Image' },
  { value: 'source', label: 'Source' },
] as const

export default function FileBody({
  node,
  active,
  before,
}: BodyProps<'file' | 'code'> & { before?: ReactNode }): ReactNode {
  const { path, worktree } = node.config
  const view = useSharedFile(node.id, path, worktree)
  const [svgView, setSvgView] = useState<'image' | 'source'>('image')
  const isSvg = /\.svg$/i.test(path) && view.state?.type === 'text'
  return (
    <>
      <FileBar path={path} view={view} before={before}>
        {isSvg && <Tabs label="View" value={svgView} tabs={svgViews} onChange={setSvgView} />}
      </FileBar>
      <FileContent
        node={node.id}
        path={path}
        worktree={worktree}
        view={view}
        active={active}
        preview={isSvg && svgView === 'image' ? (text) => <SvgPicture text={text} path={path} /> : undefined}
      />
    </>
  )
}
