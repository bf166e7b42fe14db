// What must hold in spite of the faults. Each gives its breaches, as sentences.
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { canvasView, openGraph } from '@wireroom/rules'
import Sqlite from 'better-sqlite3'
import * as Y from 'yjs'
import type { Json } from '../support/agent-client.ts'
import { openDocument } from '../support/document-client.ts'
import type { Crew } from './crew.ts'
import { processesOf, type Stage } from './stage.ts'

const namesIn = (text: string): string[] => text.match(/\b[a-z]+-\d+\b/g) ?? []
const repeated = (names: string[]) => names.filter((name, index) => names.indexOf(name) !== index)
const lacking = (names: string[], among: string[]) => names.filter((name) => !among.includes(name))
const say = (names: string[], breach: string) => names.map((name) => `${name} ${breach}`)
const sorted = (items: unknown[]) => items.map((item) => JSON.stringify(item)).sort()

export async function breaches(stage: Stage, crew: Crew): Promise<Record<string, string[]>> {
  const seen = await observe(stage, crew)
  return {
    lost: lost(seen, crew),
    halfThere: halfThere(seen, crew),
    twice: twice(seen, crew),
    stuck: stuck(seen),
    diverged: diverged(seen, crew),
    // Each sandbox is several processes of bubblewrap, around a program that is counted.
    orphaned: say(
      repeated(processesOf(stage).filter((name) => name !== 'cli' && name !== 'bwrap')),
      'runs twice',
    ),
  }
}

/** Holds during a fault too. Afterwards, a replica that survived would have sent again what sync lost. */
export function notOnDisk({ sync }: Stage, { done }: Crew): string[] {
  const store = new Sqlite(join(sync.data, 'sync/sync.db'), { readonly: true })
  const updates = store.prepare<[], Buffer>('select data from updates order by sequence').pluck().all()
  store.close()
  const stored = new Y.Doc()
  for (const update of updates) Y.applyUpdate(stored, update)
  const labels = canvasView(openGraph(stored)).nodes.map(({ label }) => label)
  return say(lacking(madeBy(done), labels), 'was confirmed, and is not on disk')
}

const madeBy = ({ draws, posts, builds, schedules }: Crew['done']) => [
  ...draws,
  ...posts,
  ...builds,
  ...schedules,
]

type Seen = Awaited<ReturnType<typeof observe>>

async function observe({ sync, ids, runnerData }: Stage, crew: Crew) {
  await crew.reads()
  const newcomer = await openDocument(sync)
  await newcomer.saved()
  const stored = new Y.Doc()
  Y.applyUpdate(stored, Y.encodeStateAsUpdate(newcomer.doc))
  newcomer.close()

  async function everyPage(route: string, list: string): Promise<Json[]> {
    const pages = [await sync.api(route)]
    while (pages[0].next) pages.unshift(await sync.api(`${route}?before=${pages[0].next}`))
    return pages.flatMap((page) => page[list])
  }
  const { nodes, connections } = await sync.canvas()
  const schedules = []
  for (const { id, label, config } of nodes.filter(({ kind }) => kind === 'schedule')) {
    const { attempts }: { attempts: Json[] } = await sync.api(`GET W/nodes/${id}/attempts`)
    schedules.push({ label, isPaused: config?.paused, attempts })
  }
  const layout = [await crew.call(ids.Builder, 'layout_get', {})]
  while (layout[0].truncated)
    layout.unshift(await crew.call(ids.Builder, 'wait', { handle: layout[0].handle }))

  const inProject = (path: string) => join(sync.project, path)
  const read = (path: string) => (existsSync(inProject(path)) ? readFileSync(inProject(path), 'utf8') : '')
  const store = new Sqlite(join(runnerData, 'runner.db'), { readonly: true })
  const journal = store.prepare<[], string>('SELECT id FROM batch_journal').pluck().all()
  store.close()
  const events = await everyPage('GET W/activity', 'events')
  return {
    stored,
    nodes,
    connections,
    schedules,
    journal,
    read,
    onRunner: layout.flatMap((page) => page.nodes),
    files: readdirSync(inProject('docs')).map((name) => `docs/${name}`),
    noted: namesIn(Object.values(stored.getMap('texts').toJSON()).join('\n')),
    typed: namesIn(read('typed.log')),
    fired: namesIn(read('fired.log')),
    messages: await everyPage('GET W/messages', 'messages'),
    loggedNotes: events
      .filter((each) => each.action === 'note_write' && !each.refused)
      .map((each) => each.data.text),
  }
}

function lost({ nodes, noted, messages, typed, fired, schedules, loggedNotes }: Seen, { done, heard }: Crew) {
  const texts = (those: Json[]): string[] => those.map(({ text }) => text)
  const delivered = texts(messages.filter(({ state }) => state === 'delivered'))
  const completed = schedules.filter(({ attempts }) => attempts[0]?.outcome === 'completed')
  // A message is given once, so an answer that died with the runner takes its messages along.
  const unheard = done.sends.filter((name) => {
    const order = (each?: string) => Number(each?.split('-')[1]) - Number(name.split('-')[1])
    const next = heard.findIndex((each) => order(each) >= 0)
    const gap = heard.slice(heard.findLastIndex((each) => order(each) < 0) + 1, next < 0 ? undefined : next)
    return heard[next] !== name && !gap.includes(undefined)
  })
  return [
    ...say(
      lacking(
        madeBy(done),
        nodes.map(({ label }) => label),
      ),
      'is not on the Canvas',
    ),
    ...say(lacking(done.notes, noted), 'is in no note'),
    ...say(lacking(done.notes, loggedNotes), 'is not in the activity log'),
    ...say(lacking([...done.sends, ...done.prompts], texts(messages)), 'is not among the messages'),
    ...say(unheard, 'was never given to its reader'),
    ...say(
      lacking(
        done.prompts.filter((name) => delivered.includes(name)),
        typed,
      ),
      'was never typed',
    ),
    ...say(
      lacking(
        completed.map(({ label }) => label),
        fired,
      ),
      'is shown as completed, and never ran',
    ),
  ]
}

function halfThere({ nodes, connections, files, read, journal }: Seen, { undone }: Crew) {
  const wired = new Set(connections.flatMap(({ a, b }) => [a, b]))
  const batches = new Set(nodes.map(({ label }) => label).filter((label) => /^(posts|builds)-/.test(label)))
  const isWhole = (name: string) => {
    const parts = nodes.filter(({ label }) => label === name)
    const spec = parts.find(({ kind }) => kind === 'spec')
    const text = spec ? read(String(spec.config?.path)) : ''
    return parts.length === 2 && parts.every(({ id }) => wired.has(id)) && text.endsWith(`# ${name}\n`)
  }
  return [
    ...say(
      [...batches].filter((name) => !isWhole(name)),
      'is not there exactly once',
    ),
    ...say(
      undone.filter((name) => batches.has(name)),
      'was refused, and is there',
    ),
    ...say(
      lacking(
        files,
        nodes.map(({ config }) => String(config?.path)),
      ),
      'has no Node',
    ),
    ...say(journal, 'is still in the journal'),
  ]
}

function twice({ noted, typed, fired, schedules, loggedNotes }: Seen, { heard }: Crew) {
  const attempted = schedules.flatMap(({ label, attempts }) => attempts.map(() => label))
  const ran = schedules.filter(({ attempts }) => attempts.some(({ outcome }) => outcome !== 'missed'))
  return [
    ...say(repeated([...noted, ...typed, ...fired, ...heard.flatMap((name) => name ?? [])]), 'arrived twice'),
    ...say(repeated(loggedNotes), 'was logged twice'),
    ...say(repeated(attempted), 'was attempted twice'),
    ...say(
      lacking(
        fired,
        ran.map(({ label }) => label),
      ),
      'ran with no attempt stored',
    ),
  ]
}

function stuck({ messages, schedules }: Seen) {
  const open = schedules.filter(
    ({ isPaused, attempts }) => !isPaused || attempts.some((each) => !each.endedAt),
  )
  return [
    ...messages
      .filter(({ state }) => state === 'queued')
      .map(({ text, reason }) => `${text} waits: ${reason}`),
    ...open.map(({ label, attempts }) => `${label} is not over: ${JSON.stringify(attempts)}`),
  ]
}

function diverged({ stored, nodes, onRunner }: Seen, { people }: Crew) {
  const layouts = (those: Json[]) => sorted(those.map(({ id, label, box }) => [id, label, box.x, box.y]))
  const copies = {
    ...Object.fromEntries(
      people.map(({ doc }, index) => [
        `person ${index}`,
        Y.equalSnapshots(Y.snapshot(doc), Y.snapshot(stored)),
      ]),
    ),
    'the runner': isDeepStrictEqual(layouts(onRunner), layouts(nodes)),
    'a newcomer': isDeepStrictEqual(sorted(canvasView(openGraph(stored)).nodes), sorted(nodes)),
  }
  return Object.entries(copies).flatMap(([who, agrees]) => (agrees ? [] : `${who} has another Canvas`))
}
