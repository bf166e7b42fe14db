import type { NodeId } from '@wireroom/graph'
import { type FileState, readMedia } from '@wireroom/protocol'
import { Download, FileWarning } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import type * as Y from 'yjs'
import { useWorkspace } from '../../data/workspace/workspace.ts'
import { downloadFrom } from '../../ui/controls/download.ts'
import { Button, EmptyState } from '../../ui/controls/index.ts'
import { fileNameOf } from '../../widgets/files/paths.ts'
import styles from './file.module.css'
import { useText } from './use-text.ts'

type Media = Extract<FileState, { type: 'media' }>

export function MediaView({
  node,
  path,
  media,
  active,
}: {
  node: NodeId
  path: string
  media: Media
  active: boolean
}): ReactNode {
  const { url, failure } = useMedia(node, media)
  if (failure) {
    return (
      <EmptyState icon={FileWarning} title="The file cannot be shown">
        {failure}
      </EmptyState>
    )
  }
  if (!url) return <EmptyState loading title="Opening" />
  if (media.mime !== 'application/pdf') return <Picture key={url} url={url} path={path} />
  if (navigator.pdfViewerEnabled) {
    // A frame keeps its presses to itself, so the first one must go to the card.
    return <iframe className={styles.pdf} title={path} src={`${url}#navpanes=0&view=FitH`} inert={!active} />
  }
  const download = () => downloadFrom(url, fileNameOf(path))
  return (
    <EmptyState
      icon={FileWarning}
      title="This browser shows no PDFs"
      action={
        <Button icon={Download} onClick={download}>
          Download
        </Button>
      }
    />
  )
}

/** As an image it runs no script, and as a `data:` address it has no origin even in a tab of its own. */
export function SvgPicture({ text, path }: { text: Y.Text; path: string }): ReactNode {
  const url = `data:image/svg+xml,${encodeURIComponent(useText(text))}`
  return <Picture key={url} url={url} path={path} />
}

function Picture({ url, path }: { url: string; path: string }): ReactNode {
  const [broken, setBroken] = useState(false)
  if (broken) {
    return (
      <EmptyState icon={FileWarning} title="The image cannot be drawn">
        It is damaged, or is not what its name says.
      </EmptyState>
    )
  }
  return (
    <div className={styles.picture}>
      <img src={url} alt={path} draggable={false} onError={() => setBroken(true)} />
    </div>
  )
}

/** A blob has this page's origin, and a runner is any owner's program: no type that it names may be a page. */
const inertTypes = /^(image\/(avif|bmp|gif|x-icon|jpeg|png|webp)|application\/pdf)$/
const blobType = (mime: string) => (inertTypes.test(mime) ? mime : 'application/octet-stream')

function useMedia(node: NodeId, { mime, version }: Media): { url?: string; failure?: string } {
  const { live } = useWorkspace()
  const [loaded, setLoaded] = useState<{ url?: string; failure?: string }>({})

  useEffect(() => {
    const aborter = new AbortController()
    let chunks: BlobPart[] = []
    const receive = (chunk: Uint8Array) => chunks.push(chunk.slice())
    void live.follow(readMedia, { node }, receive, {
      signal: aborter.signal,
      onEnd(refusal) {
        setLoaded(
          refusal
            ? { failure: refusal.message }
            : { url: URL.createObjectURL(new Blob(chunks, { type: blobType(mime) })) },
        )
        chunks = []
      },
    })
    return () => aborter.abort()
  }, [live, node, mime, version])

  useEffect(() => () => URL.revokeObjectURL(loaded.url ?? ''), [loaded])
  return loaded
}
