// `npm run bench -- [--json] [NAME...]`
import { parseArgs } from 'node:util'
import { activity } from './activity.ts'
import { canvasSize } from './canvas-size.ts'
import { confinement } from './confinement.ts'
import { database } from './database.ts'
import { fileSearch } from './file-search.ts'
import { firstCanvas } from './first-canvas.ts'
import { frames, framesFromAfar } from './frames.ts'
import { idleMemory } from './idle-memory.ts'
import { idleSchedules } from './idle-schedules.ts'
import { idleSockets } from './idle-sockets.ts'
import { largeFile } from './large-file.ts'
import { logFlood } from './log-flood.ts'
import type { Benchmark, Row } from './measure.ts'
import { messages } from './messages.ts'
import { offscreen } from './offscreen.ts'
import { promptContext } from './prompt-context.ts'
import { roomJoin, roomLatency, roomProcessor, roomThroughput } from './rooms.ts'
import { secondHop } from './second-hop.ts'
import { soak } from './soak.ts'
import { terminalFlood } from './terminal-flood.ts'
import { terminalKeys } from './terminal-keys.ts'
import { terminalMemory } from './terminal-memory.ts'
import { toolCall } from './tool-call.ts'

const benchmarks: Record<string, Benchmark> = {
  activity,
  'canvas-size': canvasSize,
  confinement,
  database,
  'file-search': fileSearch,
  'first-canvas': firstCanvas,
  frames,
  'frames-from-afar': framesFromAfar,
  'idle-memory': idleMemory,
  messages,
  offscreen,
  'prompt-context': promptContext,
  'large-file': largeFile,
  'log-flood': logFlood,
  'idle-schedules': idleSchedules,
  'idle-sockets': idleSockets,
  'room-join': roomJoin,
  'room-latency': roomLatency,
  'room-processor': roomProcessor,
  'room-throughput': roomThroughput,
  'second-hop': secondHop,
  'terminal-flood': terminalFlood,
  'terminal-keys': terminalKeys,
  'terminal-memory': terminalMemory,
  'tool-call': toolCall,
}

/** These take too long to run unless they are named. */
const longBenchmarks: Record<string, Benchmark> = { soak }
const all = { ...benchmarks, ...longBenchmarks }

const { values, positionals } = parseArgs({ options: { json: { type: 'boolean' } }, allowPositionals: true })
const chosen = (positionals.length > 0 ? positionals : Object.keys(benchmarks)).map((name) => {
  const benchmark = all[name]
  if (!benchmark) throw new Error(`No benchmark "${name}". There are: ${Object.keys(all).join(', ')}.`)
  return { name, benchmark }
})

const rows: Row[] = []
console.log('| Work | Ours | Peer | Ratio | Target |\n| --- | --- | --- | --- | --- |')
for (const { name, benchmark } of chosen) {
  console.error(`Running ${name}, at ${process.uptime().toFixed()} s`)
  // One that fails does not cost the figures of the others.
  const measured = await benchmark().catch((error) => {
    console.error(`${name} failed:`, error)
    process.exitCode = 1
    return []
  })
  for (const row of measured) console.log(lineOf(row))
  rows.push(...measured)
}
if (values.json) console.log(JSON.stringify({ rows }))

function lineOf({ work, ours, peer, ratio, target, met }: Row): string {
  const outcome = Number.isNaN(ratio)
    ? `| ${target}: **not measured**`
    : `${ratio.toFixed(2)} | ${target}${met ? '' : ': **missed**'}`
  return `| ${work} | ${ours} | ${peer} | ${outcome} |`
}
