// From asking for the page, with an empty cache, to a click selecting a Node. Against bare tldraw.
import { type Benchmark, forScale, median, type Row, timeRow } from '../support/measure.ts'
import { noteText, onStage, type Side } from '../support/stage.ts'
import { cameraOn, grid, gripIn, printersOf, type Scene } from './scene.ts'

const atMost = 1.25

interface Load {
  usable: number
  /** Until the notes and terminals in view show their text too. The peer has none. */
  filled: number
  /** Received until it was usable. */
  kilobytes: number
}

export const firstCanvas: Benchmark = async () => [
  ...(await compare(grid([4, 3], [2, 1]), 7)),
  ...(await compare(grid([25, 20], [4, 2]), 3)),
]

function compare(scene: Scene, rounds: number): Promise<Row[]> {
  return onStage(scene, async (turns) => {
    const loads = { ours: [] as Load[], peer: [] as Load[] }
    for (let round = 0; round < rounds; round++) {
      for (const side of turns(round)) loads[side.name].push(await load(side, scene))
    }
    const samples = (figure: keyof Load) => ({
      ours: loads.ours.map((each) => each[figure]),
      peer: loads.peer.map((each) => each[figure]),
    })
    const work = `First usable Canvas of ${scene.nodes.length} Nodes, empty cache, against bare tldraw`
    const time = timeRow(work, samples('usable'), atMost)
    const [ours, peer] = [median(samples('kilobytes').ours), median(samples('kilobytes').peer)]
    return [
      time,
      forScale(timeRow('The same, until its notes and terminals show their text', samples('filled'), atMost)),
      forScale({
        ...time,
        work: 'Received over HTTP until it was usable',
        ours: `${Math.round(ours)} kB`,
        peer: `${Math.round(peer)} kB`,
        ratio: ours / peer,
      }),
    ]
  })
}

async function load(side: Side, scene: Scene): Promise<Load> {
  const camera = cameraOn(scene, 0.5)
  const grip = gripIn(scene, camera)
  const { page, url } = await side.visit(camera)
  /** The page's own clock, at the first frame in which the expression holds. */
  const when = (holds: string) =>
    page.evaluate<number>(`new Promise((resolve, reject) => {
      const look = () => (${holds}) ? resolve(performance.now()) : requestAnimationFrame(look)
      requestAnimationFrame(look)
      setTimeout(() => reject(new Error(${JSON.stringify(`Never true: ${holds}`)})), 30000)
    })`)

  await page.goto(url, { waitUntil: 'commit' })
  await when(`document.querySelector('${side.shape(grip.label)}')?.checkVisibility()`)
  await page.mouse.click(grip.x, grip.y)
  const usable = await when(`document.querySelector('[data-isselectinganything=true]')`)
  const printing = `[...document.querySelectorAll('.xterm-rows')].filter((rows) => rows.textContent.trim())`
  const hasText = `${printing}.length === ${printersOf(scene).length} && document.body.textContent.includes('${noteText}')`
  const filled = side.name === 'ours' ? await when(hasText) : usable
  const bytes = await page.evaluate<number>(`performance.getEntries()
    .filter(({ responseEnd }) => responseEnd <= ${usable})
    .reduce((sum, { transferSize }) => sum + transferSize, 0)`)
  await page.close()
  return { usable, filled, kilobytes: bytes / 1000 }
}
