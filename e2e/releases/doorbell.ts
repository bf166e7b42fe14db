import { once } from 'node:events'
import { type AddressInfo, createServer } from 'node:net'

/** PostgreSQL's SSLRequest message. */
const tlsRequest = Buffer.from('0000000804d2162f', 'hex')

/** Stands in for a database server with no TLS: it keeps each client's greeting, and hangs up. */
export async function startDoorbell(): Promise<{ address: string; heard: string[] }> {
  const heard: string[] = []
  const server = createServer((socket) => {
    socket.on('error', () => socket.destroy())
    socket.on('data', (bytes) => {
      if (bytes.equals(tlsRequest)) return void socket.write('N')
      heard.push(bytes.toString())
      socket.destroy()
    })
  })
  await once(server.listen(0, '127.0.0.1').unref(), 'listening')
  return { address: `127.0.0.1:${(server.address() as AddressInfo).port}`, heard }
}
