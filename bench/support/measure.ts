/** One line of the results. `ratio` is ours over the peer's, or over the budget where there is no peer. */
export interface Row {
  work: string
  ours: string
  peer: string
  ratio: number
  target: string
  met: boolean
}

/** Stands in a row's place when its peer is not installed. `remedy` says how to get it. */
export function unmeasuredRow(work: string, atMost: number, remedy: string): Row {
  return {
    work,
    ours: 'not measured',
    peer: remedy,
    ratio: Number.NaN,
    target: `at most ${atMost}`,
    met: false,
  }
}

/** A row that explains another, and has no target of its own. */
export const forScale = (row: Row): Row => ({ ...row, target: 'none, for scale', met: true })

export type Benchmark = () => Promise<Row[]>

export function quantile(samples: readonly number[], share: number): number {
  return samples.toSorted((a, b) => a - b)[Math.round((samples.length - 1) * share)] ?? Number.NaN
}

export const median = (samples: readonly number[]) => quantile(samples, 0.5)

export async function millisecondsOf(work: () => unknown): Promise<number> {
  const start = performance.now()
  await work()
  return performance.now() - start
}

/** Times both sides in turn, so that other load on the machine falls on both. The first fifth is a warm-up. */
export async function alternate(
  rounds: number,
  ours: (round: number) => unknown,
  peer: (round: number) => unknown,
): Promise<{ ours: number[]; peer: number[] }> {
  const samples = { ours: [] as number[], peer: [] as number[] }
  const sides = [['ours', ours] as const, ['peer', peer] as const]
  for (let round = 0; round < rounds; round++) {
    for (const [side, work] of round % 2 === 0 ? sides : sides.toReversed()) {
      const time = await millisecondsOf(() => work(round))
      if (round >= rounds / 5) samples[side].push(time)
    }
  }
  return samples
}

/** Medians, with the middle half of the samples as their spread. */
export function timeRow(work: string, samples: { ours: number[]; peer: number[] }, atMost: number): Row {
  const show = (times: number[]) =>
    `${median(times).toFixed(2)} ms (${quantile(times, 0.25).toFixed(2)} to ${quantile(times, 0.75).toFixed(2)})`
  const ratio = median(samples.ours) / median(samples.peer)
  const [ours, peer] = [show(samples.ours), show(samples.peer)]
  return { work, ours, peer, ratio, target: `at most ${atMost}`, met: ratio <= atMost }
}

/** For a figure that has a budget and no peer. */
export function budgetRow(work: string, value: number, budget: number, unit: string): Row {
  const ours = `${Number(value.toPrecision(3))} ${unit}`
  return {
    work,
    ours,
    peer: `${budget} ${unit} budget`,
    ratio: value / budget,
    target: 'under 1',
    met: value < budget,
  }
}
