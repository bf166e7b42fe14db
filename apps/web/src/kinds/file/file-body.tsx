import { type ReactNode, useState } from 'react'
import { Tabs } from '../../ui/controls/index.ts'
import type { BodyProps } from '../../widgets/card/kind-view.ts'
import { FileBar } from './file-bar.tsx'
import { FileContent } from './file-content.tsx'
import { SvgPicture } from './media-view.tsx'
import { type ShownFile, useShownFile } from './use-shown-file.ts'

const svgViews = [
  { value: 'image', label: 'Image' },
  { value: 'source', label: 'Source' },
] as const

export default function FileBody({ node, active }: BodyProps<'file'>): ReactNode {
  return <FilePane file={useShownFile(node, active)} active={active} />
}

interface FilePaneProps {
  file: ShownFile
  active: boolean
  /** At the start of the row above the file. */
  before?: ReactNode
}

export function FilePane({ file, active, before }: FilePaneProps): ReactNode {
  const { path, view } = file
  const [svgView, setSvgView] = useState<'image' | 'source'>('image')
  const isSvg = /\.svg$/i.test(path) && view.state?.type === 'text'
  return (
    <>
      <FileBar file={file} before={before}>
        {isSvg && <Tabs label="View" value={svgView} tabs={svgViews} onChange={setSvgView} />}
      </FileBar>
      <FileContent
        file={file}
        active={active}
        preview={isSvg && svgView === 'image' ? (text) => <SvgPicture text={text} path={path} /> : undefined}
      />
    </>
  )
}
