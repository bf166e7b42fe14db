import { editFile, openFile, type Peer, type RoomNews, roomText } from '@wireroom/protocol'
import * as Y from 'yjs'

/** A person's editor on a file, without a browser. Throws the refusal if the file is not opened. */
export async function openEditor(peer: Peer, node: string, path: string) {
  const doc = new Y.Doc()
  const text = doc.getText(roomText)
  const latest: RoomNews = {}
  const closer = new AbortController()
  let updateBytes = 0
  let onNews = () => {}

  function receive(news: RoomNews): void {
    Object.assign(latest, news)
    updateBytes += news.update?.length ?? 0
    if (news.update) Y.applyUpdate(doc, news.update)
    onNews()
  }
  const ended = peer.watch(openFile, { node, path }, receive, { signal: closer.signal })
  await new Promise<void>((resolve, reject) => {
    onNews = resolve
    void ended.then(reject)
  })
  const seat = latest.joined?.seat ?? 0

  return {
    text,
    seat,
    /** The last that the runner said of each thing. */
    latest,
    ended,
    updateBytes: () => updateBytes,
    close: () => closer.abort(),
    type(index: number, typed: string) {
      const before = Y.encodeStateVector(doc)
      text.insert(index, typed)
      return peer.call(editFile, { seat, update: new Uint8Array(Y.encodeStateAsUpdate(doc, before)) })
    },
  }
}
