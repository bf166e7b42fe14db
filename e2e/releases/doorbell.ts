import { once } from 'node:events'
import { type AddressInfo, createServer } from 'node:net'

/** Stands in for a database server: it keeps what each client says first, and hangs up. */
export async function startDoorbell(): Promise<{ address: string; heard: string[] }> {
  const heard: string[] = []
  const server = createServer((socket) => {
    socket.on('error', () => socket.destroy())
    socket.once('data', (bytes) => {
      heard.push(bytes.toString())
      socket.destroy()
    })
  })
  await once(server.listen(0, '127.0.0.1').unref(), 'listening')
  return { address: `127.0.0.1:${(server.address() as AddressInfo).port}`, heard }
}
