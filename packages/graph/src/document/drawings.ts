import { type AnyEncodable, encode, writeAny } from 'lib0/encoding'

/** A stored drawing is replaced and never changed, so each is weighed once. */
const weights = new WeakMap<object, number>()

/** The bytes that these drawings take in the document. What is not a record is no drawing. */
export function weightOf(drawings: Iterable<unknown>): number {
  let total = 0
  for (const drawing of drawings) {
    if (!isRecord(drawing)) continue
    const weight = weights.get(drawing) ?? encode((encoder) => writeAny(encoder, drawing)).length
    weights.set(drawing, weight)
    total += weight
  }
  return total
}

const isRecord = (value: unknown): value is Record<string, AnyEncodable> => value?.constructor === Object
