import { type AnyEncodable, encode, writeAny } from 'lib0/encoding'
import * as Y from 'yjs'

/** A stored drawing is replaced and never changed, so each is weighed once. */
const weights = new WeakMap<object, number>()

/** The bytes that these drawings take in the document. Whatever another client has put among them counts too. */
export function weightOf(drawings: Iterable<unknown>): number {
  const values = [...drawings]
  let total = 0
  for (const value of values) {
    if (value instanceof Y.AbstractType) for (const part of partsOf(value)) values.push(part)
    else total += plainWeightOf(value instanceof Y.Doc ? [value.guid, value.meta] : value)
  }
  return total
}

function plainWeightOf(value: unknown): number {
  const measure = (): number => encode((encoder) => writeAny(encoder, value as AnyEncodable)).length
  if (typeof value !== 'object' || value === null) return measure()
  const weight = weights.get(value) ?? measure()
  weights.set(value, weight)
  return weight
}

function* partsOf({ _map, _start }: Pick<Y.AbstractType<unknown>, '_map' | '_start'>): Generator<unknown> {
  for (const [key, { deleted, content }] of _map) if (!deleted) yield* [key, ...content.getContent()]
  for (let item = _start; item; item = item.right) {
    if (item.deleted) continue
    yield* item.content instanceof Y.ContentString ? [item.content.str] : item.content.getContent()
  }
}
