// What it costs to be on another server of a cluster than one's teammate, or one's runner.
import { setTimeout as sleep } from 'node:timers/promises'
import { clusterPrograms, startCluster } from '../../e2e/support/cluster.ts'
import { type DocumentClient, openDocument } from '../../e2e/support/document-client.ts'
import type { SyncServer } from '../../e2e/support/hosted.ts'
import { needs } from '../../e2e/support/needs.ts'
import { alternate, millisecondsOf, type Row, timeRow } from '../support/measure.ts'
import { type Client, exchange, prompt } from '../terminals/terminal-client.ts'
import { openTerminal, wireroomClient } from '../terminals/terminal-peers.ts'

const rounds = 300

const forScale = (work: string, samples: { ours: number[]; peer: number[] }): Row => ({
  ...timeRow(work, samples, Number.POSITIVE_INFINITY),
  target: 'none, for scale',
})

/** Each edit is timed to both readers at once, after a pause that lets the last one's work finish. */
async function editRow(near: SyncServer, far: SyncServer): Promise<Row> {
  const [writer, beside, across] = await Promise.all([
    openDocument(near),
    openDocument(near),
    openDocument(far),
  ])
  const arrival = ({ doc }: DocumentClient) =>
    millisecondsOf(() => new Promise((arrived) => doc.once('update', arrived)))
  const samples = { ours: [] as number[], peer: [] as number[] }
  for (let round = 0; round < rounds; round++) {
    await sleep(25)
    const arrivals = Promise.all([arrival(across), arrival(beside)])
    writer.doc.getMap('annotations').set('line', round)
    const [ours, peer] = await arrivals
    if (round < rounds / 5) continue
    samples.ours.push(ours)
    samples.peer.push(peer)
  }
  for (const { close } of [writer, beside, across]) close()
  return forScale('An edit reaches a person on another server, against one on the same', samples)
}

async function echoRow(near: SyncServer, far: SyncServer): Promise<Row> {
  near.writeFile('../home/.bashrc', `PS1='${prompt}'`)
  await near.startRunner()
  const open = async (server: SyncServer) => wireroomClient(server, await openTerminal(near), 'raw')
  const [beside, across] = [await open(near), await open(far)]
  const echo = (client: Client) => () => exchange(client, 'x', 'x')
  const samples = await alternate(rounds, echo(across), echo(beside))
  for (const client of [beside, across]) client.close()
  return forScale("Keystroke echo through another server, against through the runner's own", samples)
}

export async function secondHop(): Promise<Row[]> {
  if (!needs(...clusterPrograms)) return []
  const { servers, dispose } = await startCluster()
  try {
    return [await editRow(...servers), await echoRow(...servers)]
  } finally {
    await dispose()
  }
}
