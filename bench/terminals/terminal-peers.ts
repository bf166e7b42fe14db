// Wireroom's Terminal, ttyd and tmux, each with a plain bash in a folder that holds a log to print.
import assert from 'node:assert/strict'
import { type ChildProcess, execFileSync, fork, spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { sendInput, watchScreen } from '@wireroom/protocol'
import { spawn as spawnInTerminal } from 'node-pty'
import { WebSocket } from 'ws'
import { openLive } from '../../e2e/support/live-client.ts'
import { findProgram } from '../../e2e/support/needs.ts'
import { startWireroom, type Wireroom } from '../../e2e/support/wireroom.ts'
import { type Client, grid, type Manner, prompt, reader } from './terminal-client.ts'

export const remedies = {
  tmux: 'needs tmux on PATH: `apt-get install tmux`',
  ttyd: 'needs ttyd on PATH: `micromamba create -p ~/ttyd -c conda-forge ttyd` puts it in ~/ttyd/bin',
}

/** One megabyte, like a build's log. */
export const log = Array.from({ length: 10_000 }, (_, index) => {
  const [number, colour] = [`${index}`.padStart(5, '0'), 31 + (index % 6)]
  return `\x1b[2m${number}\x1b[m \x1b[1;${colour}mcompiled\x1b[m ${`src/module/${number}.ts `.repeat(4).slice(0, 69)}\n`
}).join('')

export const floodOf = (megabytes: number) => `cat${' log'.repeat(megabytes)}`

/** Each use gets a fresh runner, since an earlier flood leaves room in the heap and scrollback to save. */
export async function withWireroom<T>(use: (wireroom: Wireroom) => Promise<T>): Promise<T> {
  const wireroom = await startWireroom({ files: { log, '../home/.bashrc': `PS1='${prompt}'` } })
  return use(wireroom).finally(() => wireroom.dispose())
}

let drains = 0

/** The first client starts a flood. Resolves when each has seen its end, and has missed none of it. */
export async function drain(clients: Client[], megabytes: number): Promise<void> {
  const before = clients.map((client) => client.taken?.() ?? 0)
  // The shell puts the last line together, so that neither the command's echo nor a repaint is taken for it.
  const seen = clients.map((client) => client.sees(`drained-${drains}-end`))
  clients[0]?.type(`${floodOf(megabytes)} && printf 'drained-%s-end\\n' ${drains++}\r`)
  await Promise.all(seen)
  // The terminal's driver adds a carriage return to each line.
  const printed = megabytes * (log.length + 10_000)
  for (const [index, { taken }] of clients.entries()) {
    if (taken) assert(taken() - (before[index] ?? 0) >= printed, 'Some of the flood was lost.')
  }
}

export async function openTerminal(wireroom: Wireroom): Promise<string> {
  // The box that gives `grid`.
  const box = { w: 968, h: 734 }
  const { refs } = await wireroom.batch({ op: 'create', ref: 'new', kind: 'terminal', label: 'Shell', box })
  return refs.new ?? ''
}

export async function wireroomClient(wireroom: Wireroom, node: string, manner: Manner): Promise<Client> {
  const { peer, close } = await openLive(wireroom)
  const { receive, sees } = reader(manner)
  const ready = sees(prompt.trim())
  let taken = 0
  void peer.watch(watchScreen, { node }, (item) => {
    if (!('data' in item)) return undefined
    taken = item.offset
    const data = item.type === 'paint' ? `\x1bc${item.data}` : item.data
    return new Promise<void>((done) => receive(data, manner === 'stalled' ? undefined : done))
  })
  await ready
  return { type: (data) => void peer.call(sendInput, { node, data }), sees, taken: () => taken, close }
}

/** The first character of a message of ttyd's. `data` is output one way and input the other. */
const ttydTypes = { data: '0', pause: '2', resume: '3' }
/** Its page counts output in parts of this size, and pauses the program by how many wait for xterm. */
const ttydFlow = { part: 100_000, high: 10, low: 4 }

/** ttyd starts a shell for each connection, so it has no second viewer to measure. */
export async function startTtyd({ env, project }: Wireroom) {
  const program = findProgram('ttyd')
  if (!program) return undefined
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

  async function client(manner: Exclude<Manner, 'stalled'>): Promise<Client> {
    const socket = new WebSocket(`ws://127.0.0.1:${port}/ws`, 'tty', { perMessageDeflate: false })
    const { receive, sees } = reader(manner)
    let [taken, counted, waiting] = [0, 0, 0]
    socket.on('message', (bytes: Buffer) => {
      if (bytes[0] !== ttydTypes.data.charCodeAt(0)) return
      const data = bytes.toString('utf8', 1)
      taken += data.length
      if (manner === 'raw' || taken - counted <= ttydFlow.part) return receive(data)
      counted = taken
      receive(data, () => --waiting < ttydFlow.low && socket.send(ttydTypes.resume))
      if (++waiting > ttydFlow.high) socket.send(ttydTypes.pause)
    })
    await once(socket, 'open')
    const ready = sees(prompt)
    socket.send(JSON.stringify({ columns: grid.cols, rows: grid.rows }))
    await ready
    const type = (keys: string) => socket.send(ttydTypes.data + keys)
    return { type, sees, taken: () => taken, close: () => socket.terminate() }
  }
  return { client, stop: () => server.kill() }
}

/** Two Node processes that only pass bytes on. */
export async function startBareRelay({
  env,
  project,
}: Wireroom): Promise<{ client: (manner: Manner) => Promise<Client>; stop: () => boolean[] }> {
  const programs: ChildProcess[] = []
  const start = async (...args: string[]) => {
    const program = fork(new URL('bare-relay.ts', import.meta.url), args, { env, cwd: project })
    programs.push(program)
    const [{ port }] = await once(program, 'message')
    return String(port)
  }
  const port = await start(await start())

  async function client(manner: Manner): Promise<Client> {
    const socket = new WebSocket(`ws://127.0.0.1:${port}`)
    const { receive, sees } = reader(manner)
    socket.on('message', (bytes: Buffer) => receive(bytes.toString()))
    await sees(prompt)
    return { type: (keys) => socket.send(keys), sees, close: () => socket.terminate() }
  }
  return { client, stop: () => programs.map((program) => program.kill()) }
}

/** One session, with the same scrollback as ours, on a server of its own. */
export function startTmux({ env, project, root }: Wireroom) {
  const program = findProgram('tmux')
  if (!program) return undefined
  const own = ['-u', '-S', join(root, 'tmux.socket'), '-f', '/dev/null']
  const tmux = (...args: string[]) =>
    execFileSync(program, [...own, ...args], { env, cwd: project, encoding: 'utf8' })
  tmux(...'set -g history-limit 10000 ; set -g status off ; new-session -d bash'.split(' '))

  const client = async (manner: Manner): Promise<Client> => {
    const terminal = spawnInTerminal(program, [...own, 'attach'], { ...grid, env, name: 'xterm-256color' })
    const { receive, sees } = reader(manner)
    terminal.onData((data) => receive(data))
    await sees(prompt.trim())
    if (manner === 'stalled') terminal.pause()
    return { type: (keys) => terminal.write(keys), sees, close: () => terminal.kill('SIGKILL') }
  }
  return { client, screen: () => tmux('capture-pane', '-p'), stop: () => tmux('kill-server') }
}
