/**
 * Lets a tab that closes leave its unsent work to this browser's other tabs. They would otherwise say Saved while
 * that work waits for the next visit. `leave` answers undefined if there is none. Returns the function that ends this.
 */
export function handOver<Work>(
  name: string,
  { leave, take }: { leave(): Work | undefined; take(work: Work): void },
): () => void {
  const channel = new BroadcastChannel(name)
  channel.onmessage = ({ data }: MessageEvent<Work>) => take(data)
  function onClose() {
    const work = leave()
    if (work !== undefined) channel.postMessage(work)
  }
  addEventListener('pagehide', onClose)
  return () => {
    removeEventListener('pagehide', onClose)
    channel.close()
  }
}
