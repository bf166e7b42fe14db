import type { NodeId } from '@wireroom/graph'
import { pageSize, watchPicture } from '@wireroom/protocol'
import { type ReactNode, useRef } from 'react'
import { useStream } from '../../data/workspace/hooks.ts'
import styles from './browser.module.css'
import { useDriving } from './use-driving.ts'

interface ScreenProps {
  node: NodeId
  drivable: boolean
  active: boolean
}

/** The page's picture. A clear text field lies over it, so that pasting and input methods work as anywhere. */
export function Screen({ node, drivable, active }: ScreenProps): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null)
  const drawn = useRef<Promise<unknown>>(Promise.resolve())
  const driving = useDriving(node, active)

  async function draw(picture: Uint8Array) {
    const bitmap = await createImageBitmap(new Blob([picture.slice()], { type: 'image/jpeg' }))
    canvas.current?.getContext('2d')?.drawImage(bitmap, 0, 0, pageSize.width, pageSize.height)
    bitmap.close()
  }
  // The runner waits for each promise, and meanwhile skips pictures for this viewer.
  useStream(watchPicture, { node }, ({ picture }) => {
    if (picture) drawn.current = drawn.current.then(() => draw(picture)).catch(reportError)
    return drawn.current
  })

  return (
    <div className={styles.screen} style={{ '--ratio': pageSize.width / pageSize.height } as object}>
      <canvas ref={canvas} {...pageSize} role="img" aria-label="Picture of the page" />
      {drivable && <textarea aria-label="Page" autoCapitalize="off" spellCheck={false} {...driving} />}
    </div>
  )
}
