// Keeps a checkout's namespaces alive, and opens sockets in its network for the runner, which then serves them itself.
import type { SendHandle } from 'node:child_process'
import { createSocket } from 'node:dgram'
import { connect, createServer } from 'node:net'
import type { HolderAnswer, HolderRequest } from '../services/network/holder.ts'

const send = (answer: HolderAnswer, handle?: SendHandle, then?: () => void) =>
  process.send?.(answer, handle, {}, then)

process.on('message', ({ id, open, host, port }: HolderRequest) => {
  const fail = ({ code }: NodeJS.ErrnoException) => send({ id, code })
  if (open === 'connection') {
    // Paused, so that a server's greeting stays in the kernel for the runner.
    const socket = connect(port, host).pause()
    socket.on('error', fail).on('connect', () => send({ id }, socket))
  } else {
    const server =
      open === 'server' ? createServer().listen(port, host) : createSocket('udp4').bind(port, host)
    server.on('error', fail)
    server.on('listening', () => send({ id }, server, () => server.close()))
  }
})
process.on('disconnect', () => process.exit())
// The runner may have gone while this program was loading.
if (!process.connected) process.exit()
send({ id: 0, pid: process.pid })
