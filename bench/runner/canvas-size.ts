// Does a call cost more on a large Canvas? The peer is the same work on a small one.
import assert from 'node:assert/strict'
import { startWireroom } from '../../e2e/support/wireroom.ts'
import { alternate, type Row, timeRow } from '../support/measure.ts'

const notesPerAgent = 9

/** One component: a chain of agents with notes around each, and the measured agent at one end. */
async function canvasOf(size: number) {
  const wireroom = await startWireroom()
  const ids = await wireroom.build(
    { Bench: { kind: 'agent', allowEditing: true }, Near: 'note' },
    'Bench - Near',
  )
  let [last, far] = [ids.Bench, ids.Near]
  for (let made = 2; made < size; ) {
    const ops: object[] = []
    let hub = last
    for (let count = 0; count < 400 && made < size; count++, made++) {
      const kind = count % (notesPerAgent + 1) === 0 ? 'agent' : 'note'
      const config = kind === 'agent' ? { provider: 'external' } : { text: 'far' }
      const box = { x: (made % 70) * 900, y: 900 + Math.floor(made / 70) * 700 }
      ops.push({ op: 'create', ref: `${made}`, kind, label: `${kind} ${made}`, config, box })
      ops.push({ op: 'connect', a: hub, b: `$${made}` })
      if (kind === 'agent') hub = `$${made}`
    }
    const { refs, nodes } = await wireroom.batch(...ops)
    last = refs[hub.slice(1)] ?? last
    far = nodes.findLast(({ kind }) => kind === 'note')?.id ?? far
  }
  assert.equal((await wireroom.canvas()).nodes.length, size)
  const agent = await wireroom.actAs(ids.Bench)

  return {
    wireroom,
    call: async () => assert.equal((await agent.call('note_read', { node: far })).text, 'far'),
    wire: (round: number) =>
      wireroom.batch({ op: round % 2 === 0 ? 'disconnect' : 'connect', a: ids.Bench, b: ids.Near }),
    /** Ten steps: three notes created and wired, then renamed, moved and cut. */
    async batch() {
      const refs = ['a', 'b', 'c']
      const ops = [
        ...refs.map((ref) => ({ op: 'create', ref, kind: 'note', label: ref })),
        ...refs.map((ref) => ({ op: 'connect', a: ids.Bench, b: `$${ref}` })),
        { op: 'rename', node: '$a', label: 'Renamed' },
        { op: 'place', node: ids.Near, box: { y: -2000 } },
        { op: 'rename', node: far, label: 'Far' },
        { op: 'disconnect', a: ids.Bench, b: '$c' },
      ]
      assert.equal((await agent.call('canvas_apply', { ops })).nodes?.length, 5)
    },
    /** Takes the Canvas back to its size. */
    async tidy() {
      const made = (await wireroom.canvas()).nodes.slice(size)
      await wireroom.batch(...made.map(({ id }) => ({ op: 'delete', node: id })))
    },
  }
}

export async function canvasSize(): Promise<Row[]> {
  const [large, small] = [await canvasOf(5000), await canvasOf(50)]
  try {
    const calls = await alternate(1000, large.call, small.call)
    const wires = await alternate(400, large.wire, small.wire)
    const batches = { ours: [] as number[], peer: [] as number[] }
    for (let run = 0; run < 25; run++) {
      const { ours, peer } = await alternate(5, large.batch, small.batch)
      batches.ours.push(...ours)
      batches.peer.push(...peer)
      await Promise.all([large.tidy(), small.tidy()])
    }
    return [
      timeRow('A checked call, at 5,000 Nodes against 50', calls, 1.5),
      timeRow('A wire change, at 5,000 Nodes against 50', wires, 1.5),
      timeRow('A 10-step batch, at 5,000 Nodes against 50', batches, 1.5),
    ]
  } finally {
    await Promise.all([large.wireroom.dispose(), small.wireroom.dispose()])
  }
}
