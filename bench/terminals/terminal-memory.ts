// What does a Terminal with full scrollback add to the runner?
import { setTimeout as sleep } from 'node:timers/promises'
import { budgetRow, type Row } from '../support/measure.ts'
import { residentMegabytes } from '../support/process-use.ts'
import { grid } from './terminal-client.ts'
import { drain, openTerminal, wireroomClient, withWireroom } from './terminal-peers.ts'

const terminals = 8
/** Long enough for the scrollback to be sent to its viewer and saved. */
const settleMs = 5000

export const terminalMemory = (): Promise<Row[]> =>
  withWireroom(async (wireroom) => {
    const fill = async () => {
      const client = await wireroomClient(wireroom, await openTerminal(wireroom), 'raw')
      await drain([client], 2)
      return client
    }
    const settled = () => sleep(settleMs).then(() => residentMegabytes(wireroom.pidOf('runner')))

    // The first one also pays for compiled code and a larger heap.
    const clients = [await fill()]
    const before = await settled()
    for (let made = 0; made < terminals; made++) clients.push(await fill())
    const each = ((await settled()) - before) / terminals
    for (const client of clients) client.close()
    return [budgetRow(`Memory of a Terminal with full scrollback, ${grid.cols} columns`, each, 25, 'MB')]
  })
