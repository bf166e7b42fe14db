import fc from 'fast-check'

export const fuzzing = (usualRuns: number) => ({
  seed: Number(process.env.FUZZ_SEED ?? 1),
  numRuns: Number(process.env.FUZZ_RUNS ?? usualRuns),
})

/** One of these messages with a few bytes changed, and perhaps cut short. */
export function damaged(...messages: Uint8Array[]): fc.Arbitrary<Uint8Array> {
  const blows = fc.array(fc.tuple(fc.nat(), fc.oneof(fc.nat(12), fc.nat(255))), { maxLength: 3 })
  return fc
    .tuple(fc.constantFrom(...messages), blows, fc.option(fc.nat(100), { freq: 2, nil: undefined }))
    .map(([message, bytes, length]) => {
      const copy = Uint8Array.from(message)
      for (const [at, byte] of bytes) copy[at % copy.length] = byte
      return copy.slice(0, length)
    })
}
