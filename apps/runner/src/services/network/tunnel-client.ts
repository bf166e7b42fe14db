// Runs inside a sandbox, in the user's own Node programs, for two clients that ignore the proxy's variables.
import type { Duplex } from 'node:stream'

type Connect = (
  to: { protocol: string; hostname: string; port: string | number; servername?: string },
  done: (error: Error | null, socket?: Duplex) => void,
) => void

/** Its source is written out, so it uses nothing else in this file, and loads nothing until it is needed. */
function client(load: NodeJS.Require, isMain: boolean): void {
  const tunnel: Connect = ({ protocol, hostname, port }, done) => {
    const proxy = process.env.https_proxy
    if (!proxy || /^(localhost|127\.0\.0\.1|\[?::1]?)$/.test(hostname)) {
      const socket = load('net').connect(Number(port), hostname.replace(/[[\]]/g, ''))
      return void socket.once('error', done).once('connect', () => done(null, socket.off('error', done)))
    }
    const { hostname: host, port: proxyPort, username, password } = new URL(proxy)
    const path = `${/^[^[].*:/.test(hostname) ? `[${hostname}]` : hostname}:${port}`
    const headers = {
      'wireroom-protocol': protocol,
      'proxy-authorization': `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}`,
    }
    load('http')
      .request({ host, port: proxyPort, method: 'CONNECT', path, headers, agent: false })
      .on('error', done)
      .on('connect', (reply: { statusCode: number; statusMessage: string }, socket: Duplex, head: Buffer) => {
        socket.unshift(head)
        if (reply.statusCode === 200) return done(null, socket)
        socket.destroy()
        done(new Error(reply.statusMessage))
      })
      .end()
  }

  // As ssh's ProxyCommand.
  if (isMain) {
    const [hostname = '', port = ''] = process.argv.slice(2)
    tunnel({ protocol: 'ssh:', hostname, port }, (error, socket) => {
      if (socket) process.stdin.pipe(socket.on('close', () => process.stdin.destroy())).pipe(process.stdout)
      else process.stderr.write(`${error?.message}\n`)
    })
    return
  }

  const connect: Connect = (to, done) => {
    const isSecure = to.protocol === 'https:'
    tunnel({ ...to, port: to.port || (isSecure ? 443 : 80) }, (error, socket) => {
      if (!socket || !isSecure) return done(error, socket)
      const host = to.hostname.replace(/[[\]]/g, '')
      const servername = load('net').isIP(host) ? undefined : to.servername || host
      const secure = load('tls').connect({ socket, host, servername, ALPNProtocols: ['http/1.1'] })
      secure.once('error', done).once('secureConnect', () => done(null, secure.off('error', done)))
    })
  }

  // Node's `fetch` shares its dispatcher through a global symbol, which appears when the first `Headers` is made.
  const globals = globalThis as unknown as Record<symbol, { constructor: new (options: object) => never }>
  const plain = globalThis.fetch
  let isPrepared = false
  if (!plain) return
  globalThis.fetch = function fetch(input, init) {
    if (!isPrepared) {
      isPrepared = true
      new Headers()
      for (const key of Object.getOwnPropertySymbols(globalThis)) {
        const Dispatcher = key.description?.startsWith('undici.globalDispatcher') && globals[key]?.constructor
        // Any other is a dispatcher that the program has chosen.
        if (Dispatcher && /^_?Agent$/.test(Dispatcher.name)) globals[key] = new Dispatcher({ connect })
      }
    }
    return plain(input, init)
  }
}

/** A CommonJS file. Preloaded, it sends `fetch` through the proxy. Run with a host and a port, it is a tunnel. */
export const tunnelClient = `(${client})(require, require.main === module)\n`
