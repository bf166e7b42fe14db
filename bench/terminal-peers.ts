// Wireroom's Terminal, ttyd and tmux behind one face: a plain bash, and a client that sees its raw output.
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { sendInput, watchScreen } from '@wireroom/protocol'
import { spawn as spawnInTerminal } from 'node-pty'
import { WebSocket } from 'ws'
import { openLive } from '../e2e/support/live-client.ts'
import type { Wireroom } from '../e2e/support/wireroom.ts'

export const prompt = 'ready$ '
export const box = { w: 968, h: 734 }
/** The grid of that box. */
export const grid = { cols: 120, rows: 40 }

const patienceMs = 120_000

export interface Client {
  type(keys: string): void
  /** Resolves when output that comes after this call holds the text. */
  sees(text: string): Promise<void>
  close(): unknown
}

/** The reading half of a client. */
function watcher() {
  let wanted: { text: string; found(): void } | undefined
  let recent = ''
  return {
    receive(data: string): void {
      recent = recent.slice(-200) + data
      if (wanted && recent.includes(wanted.text)) wanted.found()
    },
    sees: (text: string) =>
      new Promise<void>((resolve, reject) => {
        const giveUp = () =>
          reject(
            new Error(`"${text}" never came. The output ended in ${JSON.stringify(recent.slice(-200))}.`),
          )
        const timer = setTimeout(giveUp, patienceMs)
        recent = ''
        wanted = { text, found: () => resolve(clearTimeout(timer)) }
      }),
  }
}

/** `stalled` stops taking output once it has seen the prompt. */
export async function wireroomClient(wireroom: Wireroom, node: string, stalled = false): Promise<Client> {
  const { peer, close } = await openLive(wireroom)
  const { receive, sees } = watcher()
  const ready = sees(prompt.trim())
  void peer.watch(watchScreen, { node, scrollback: 100 }, (item) => {
    if ('data' in item) receive(item.data)
    return stalled ? new Promise(() => {}) : undefined
  })
  await ready
  return { type: (data) => void peer.call(sendInput, { node, data }), sees, close }
}

/** ttyd starts a shell for each connection, so it has no second viewer to measure. */
export async function startTtyd(program: string, { env, project }: Wireroom) {
  const server = spawn(program, ['--writable', '--interface', '127.0.0.1', '--port', '0', 'bash'], {
    env,
    cwd: project,
    stdio: ['ignore', 'ignore', 'pipe'],
  })
  const port = await new Promise<string>((resolve) => {
    createInterface(server.stderr).on('line', (line) => {
      const found = /Listening on port: (\d+)/.exec(line)?.[1]
      if (found) resolve(found)
    })
  })

  async function client(): Promise<Client> {
    const socket = new WebSocket(`ws://127.0.0.1:${port}/ws`, 'tty', { perMessageDeflate: false })
    const { receive, sees } = watcher()
    // The first byte is the message's type, and `0` is output one way and input the other.
    socket.on('message', (bytes: Buffer) => bytes[0] === 0x30 && receive(bytes.toString('utf8', 1)))
    await once(socket, 'open')
    const ready = sees(prompt)
    socket.send(JSON.stringify({ columns: grid.cols, rows: grid.rows }))
    await ready
    return { type: (keys) => socket.send(`0${keys}`), sees, close: () => socket.terminate() }
  }
  return { client, stop: () => server.kill() }
}

/** One session, with the same scrollback as ours, on a server of its own. */
export function startTmux(program: string, { env, project, root }: Wireroom) {
  const own = ['-u', '-S', join(root, 'tmux.socket'), '-f', '/dev/null']
  const tmux = (...args: string[]) => execFileSync(program, [...own, ...args], { env, cwd: project })
  tmux(...'set -g history-limit 10000 ; set -g status off ; new-session -d bash'.split(' '))

  async function client(stalled = false): Promise<Client> {
    const terminal = spawnInTerminal(program, [...own, 'attach'], { ...grid, env, name: 'xterm-256color' })
    const { receive, sees } = watcher()
    terminal.onData(receive)
    await sees(prompt.trim())
    if (stalled) terminal.pause()
    return { type: (keys) => terminal.write(keys), sees, close: () => terminal.kill('SIGKILL') }
  }
  return { client, stop: () => tmux('kill-server') }
}
