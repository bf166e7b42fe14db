// `serve.js NAME`: one peer, in memory and with its default settings. It tells its parent the port.
import { once } from 'node:events'
import { createServer } from 'node:http'

const peers = {
  async 'y-websocket'() {
    const { setupWSConnection } = await import('@y/websocket-server/utils')
    const { WebSocketServer } = await import('ws')
    const server = createServer()
    new WebSocketServer({ server }).on('connection', setupWSConnection)
    return server
  },
  // Its own `listen` ignores `address`, and would serve every interface.
  async Hocuspocus() {
    const { Server } = await import('@hocuspocus/server')
    return new Server({ quiet: true }).httpServer
  },
}

const server = await peers[process.argv[2]]()
await once(server.listen(0, '127.0.0.1'), 'listening')
process.on('disconnect', () => process.exit())
process.send({ port: server.address().port })
