import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'

/** A webhook's other end, on loopback. It answers with `status`, or never if that is unset. */
export async function startReceiver() {
  const server = createServer(async (request, response) => {
    receiver.texts.push(((await json(request)) as { text: string }).text)
    if (receiver.status) response.writeHead(receiver.status).end()
  })
  await once(server.listen(0, '127.0.0.1').unref(), 'listening')
  const receiver = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/hook/secret-path`,
    texts: [] as string[],
    status: 200 as number | undefined,
    close: () => server.close().closeAllConnections(),
  }
  return receiver
}
