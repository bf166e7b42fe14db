// The least that a design of two Node processes can do for a key: one holds a PTY, the other passes messages on.
// Neither checks, frames nor parses anything. With a port as its argument, this is the second.
import { writeSync } from 'node:fs'
import { type IPty, spawn } from 'node-pty'
import { WebSocket, WebSocketServer } from 'ws'
import { grid } from './terminal-client.ts'

const [behind] = process.argv.slice(2)
const server = new WebSocketServer({ host: '127.0.0.1', port: 0 })
server.on('listening', () => process.send?.(server.address() ?? {}))
server.on('connection', (viewer) => {
  if (behind) {
    const holder = new WebSocket(`ws://127.0.0.1:${behind}`)
    holder.on('message', (output) => viewer.send(output))
    viewer.on('message', (keys) => holder.send(keys))
  } else {
    const pty = spawn('bash', [], grid) as IPty & { fd: number }
    pty.onData((output) => viewer.send(output))
    viewer.on('message', (keys: Buffer) => writeSync(pty.fd, keys))
  }
})
process.on('disconnect', () => process.exit())
