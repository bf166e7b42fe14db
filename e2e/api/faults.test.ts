// Processes die, the link fails and disks fail while people, agents and Schedules work.
import { setTimeout as sleep } from 'node:timers/promises'
import { create, int32 } from 'lib0/prng'
import { expect, onTestFailed, onTestFinished, test } from 'vitest'
import { Crew, type Job } from '../faults/crew.ts'
import { faults } from '../faults/faults.ts'
import { breaches, notOnDisk } from '../faults/invariants.ts'
import { processesOf, setStage } from '../faults/stage.ts'
import { needs } from '../support/needs.ts'

const seed = Number(process.env.FAULT_SEED ?? 1)
/** In a round, each fault strikes once. */
const rounds = Number(process.env.FAULT_ROUNDS ?? 1)
const patience = { timeout: 120_000, interval: 100 }

test.runIf(needs('prlimit'))(
  `nothing is lost, half done, repeated or left behind (FAULT_SEED=${seed} FAULT_ROUNDS=${rounds})`,
  { timeout: rounds * 600_000 },
  async () => {
    const dice = create(seed)
    const stage = await setStage()
    const crew = new Crew(stage)
    let struck = 0
    onTestFailed(() => console.error(stage.sync.log.slice(-10_000), stage.runner.log.slice(-20_000)))
    onTestFinished(async () => {
      await crew.close()
      await stage.sync.dispose()
      stage.cable.close()
    })

    /** With no help, every kind of work succeeds again. */
    async function recovery(): Promise<void> {
      const jobs = Object.keys(crew.done) as Job[]
      const before = jobs.map((job) => crew.done[job].length)
      const stalled = () => jobs.filter((job, index) => crew.done[job].length <= (before[index] ?? 0) + 1)
      await expect.poll(stalled, patience).toEqual([])
    }

    await crew.start()
    await recovery()
    for (let round = 0; round < rounds; round++) {
      const deck = Object.entries(faults)
      while (deck.length > 0) {
        const [[name, strike]] = deck.splice(int32(dice, 0, deck.length - 1), 1)
        console.info(`Seed ${seed}, fault ${++struck}, ${new Date().toISOString()}: ${name}`)
        const end = await strike(stage, dice)
        await sleep(int32(dice, 200, 1500))
        expect(notOnDisk(stage, crew)).toEqual([])
        await end?.()
        await recovery()
      }
    }
    await crew.stop()

    const none = { lost: [], halfThere: [], twice: [], stuck: [], diverged: [], orphaned: [] }
    await expect.poll(() => breaches(stage, crew), { timeout: 40_000, interval: 500 }).toEqual(none)
    await stage.runner.stop()
    await stage.sync.stop()
    await expect.poll(() => processesOf(stage)).toEqual([])
    const work = Object.entries(crew.done).map(([job, names]) => `${names.length} ${job}`)
    console.info(`Seed ${seed}: ${struck} faults, through ${work.join(', ')}.`)
  },
)
