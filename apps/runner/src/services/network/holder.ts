import { type ChildProcess, spawn } from 'node:child_process'
import type { Socket as Datagrams } from 'node:dgram'
import type { Server, Socket } from 'node:net'
import { fileURLToPath } from 'node:url'
import { nodePath } from '@wireroom/node/node-path'
import { entry } from '../../platform/system/commands.ts'
import { closingDescriptors } from '../../platform/system/descriptors.ts'

interface Handles {
  server: Server
  connection: Socket
  datagrams: Datagrams
}

export interface HolderRequest {
  id: number
  open: keyof Handles
  host: string
  port: number
}

/** The first answer, with the id 0, tells the holder's own process id. */
export interface HolderAnswer {
  id: number
  pid?: number
  code?: string
}

/** The descriptor on which it talks with the runner. */
const channel = 3

const namespaces = [
  // Root in its own user namespace, so that whoever joins it can mount in the sandboxes below.
  ...['--unshare-user', '--uid', '0', '--gid', '0', '--unshare-net'],
  ...['--cap-drop', 'ALL', '--cap-add', 'CAP_NET_BIND_SERVICE'],
  // With `--dev`, bubblewrap would nest a second user namespace, which cannot be joined.
  ...['--dev-bind', '/', '/', '--chdir', '/', '--die-with-parent'],
]

/** The process that owns a user namespace, and a network with nothing but a loopback. It ends with the runner. */
export class Holder {
  pid = 0
  isAlive = true
  readonly #child: ChildProcess
  readonly #waiting = new Map<number, { resolve(handle: unknown): void; reject(error: Error): void }>()
  #lastId = 0

  /** Rejects with what bubblewrap said, if it cannot make the namespaces. */
  static async start(bubblewrap: string): Promise<Holder> {
    const holder = new Holder(bubblewrap)
    await holder.#answerTo(0)
    return holder
  }

  private constructor(bubblewrap: string) {
    const [shell, ...launching] = closingDescriptors(channel)
    const args = [...launching, bubblewrap, ...namespaces, nodePath, fileURLToPath(entry('holder'))]
    this.#child = spawn(shell, args, {
      env: {},
      detached: true,
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    })
    let said = ''
    this.#child.stderr?.on('data', (text) => {
      said += text
    })
    this.#child.on('message', ({ id, pid, code }: HolderAnswer, handle) => {
      if (pid) this.pid = pid
      const waiting = this.#waiting.get(id)
      this.#waiting.delete(id)
      if (code) waiting?.reject(Object.assign(new Error(code), { code }))
      else waiting?.resolve(handle)
    })
    const ended = (cause: string) => {
      this.isAlive = false
      for (const { reject } of this.#waiting.values()) reject(new Error(cause))
    }
    this.#child.on('error', ({ message }) => ended(message))
    this.#child.on('close', () => ended(said.trim() || 'The holder of the network has ended.'))
  }

  /** A socket in the holder's network. It rejects with the system's error code. */
  open<Kind extends keyof Handles>(open: Kind, host: string, port: number): Promise<Handles[Kind]> {
    if (!this.isAlive) return Promise.reject(new Error('The holder of the network has ended.'))
    const request: HolderRequest = { id: ++this.#lastId, open, host, port }
    this.#child.send(request)
    return this.#answerTo(request.id) as Promise<Handles[Kind]>
  }

  close(): void {
    this.isAlive = false
    if (this.#child.connected) this.#child.disconnect()
  }

  #answerTo(id: number): Promise<unknown> {
    return new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }))
  }
}
