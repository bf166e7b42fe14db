// Wireroom's sync server and its two peers, each in its own process, with one room.
import { fork } from 'node:child_process'
import { once } from 'node:events'
import { fileURLToPath } from 'node:url'
import { socketPaths } from '@wireroom/protocol'
import { encode, writeVarString, writeVarUint } from 'lib0/encoding'
import type * as Y from 'yjs'
import { openDocument } from '../../e2e/support/document-client.ts'
import { startSync } from '../../e2e/support/hosted.ts'
import { installOnce, run } from '../../scripts/setup.js'

/** All three speak the y-websocket protocol, and this is where they differ. */
export interface RoomServer {
  name: string
  pid: number
  /** Where a new person dials. */
  admit(): Promise<string>
  /** What each message starts with. */
  prefix: Uint8Array
  /** The first message, if the server wants one. */
  greeting?: Uint8Array
  /** Set if edits are stored: kills the server, starts it again, and gives what it then holds. */
  recover?(): Promise<Y.Doc>
  stop(): unknown
}

const peersFolder = fileURLToPath(new URL('../peers', import.meta.url))
const room = 'room'

/** Ours comes first. */
export async function withRoomServers<T>(use: (servers: RoomServer[]) => Promise<T>): Promise<T> {
  installOnce(peersFolder, () => run('npm', ['ci', '--ignore-scripts', '--prefix', peersFolder]))
  const servers: RoomServer[] = []
  try {
    for (const start of [startOurs, () => startPeer('y-websocket'), startHocuspocus])
      servers.push(await start())
    return await use(servers)
  } finally {
    await Promise.all(servers.map((server) => server.stop()))
  }
}

async function startOurs(): Promise<RoomServer> {
  const sync = await startSync()
  let people = 0
  return {
    name: 'Wireroom',
    pid: sync.pidOf('sync'),
    async admit() {
      const token = await sync.invite('editor', `Editor ${++people}`)
      return `${sync.url.replace('http', 'ws')}${socketPaths.document(sync.workspace)}?token=${token}`
    },
    prefix: new Uint8Array(),
    async recover() {
      await sync.crash()
      await sync.start()
      const { doc, close } = await openDocument(sync)
      close()
      return doc
    },
    stop: () => sync.dispose(),
  }
}

async function startPeer(name: string): Promise<RoomServer> {
  const program = fork(`${peersFolder}/serve.js`, [name], { execArgv: [] })
  const [{ port }] = await once(program, 'message')
  return {
    name,
    pid: program.pid ?? 0,
    admit: async () => `ws://127.0.0.1:${port}/${room}`,
    prefix: new Uint8Array(),
    stop: () => program.kill(),
  }
}

async function startHocuspocus(): Promise<RoomServer> {
  const [authentication, token] = [2, 0]
  return {
    ...(await startPeer('Hocuspocus')),
    prefix: encode((encoder) => writeVarString(encoder, room)),
    greeting: encode((encoder) => {
      writeVarUint(encoder, authentication)
      writeVarUint(encoder, token)
      writeVarString(encoder, '')
    }),
  }
}
