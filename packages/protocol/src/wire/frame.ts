// A frame is one byte of type, four of channel, and a payload. The side that opens a channel numbers it.
import { createDecoder, readAny } from 'lib0/decoding'
import { encode, writeAny } from 'lib0/encoding'

/** `open`, `credit` and `cancel` go to the responder. `item` and `end` come back. */
const frameTypes = ['open', 'credit', 'cancel', 'item', 'end'] as const
export type FrameType = (typeof frameTypes)[number]

const headerBytes = 5

export interface Frame {
  /** Undefined for a type from a newer version, which is ignored. */
  type: FrameType | undefined
  channel: number
  payload: Uint8Array
}

export function encodeFrame(type: FrameType, channel: number, payload?: Uint8Array): Uint8Array<ArrayBuffer> {
  const frame = new Uint8Array(headerBytes + (payload?.length ?? 0))
  frame[0] = frameTypes.indexOf(type)
  new DataView(frame.buffer).setUint32(1, channel)
  if (payload) frame.set(payload, headerBytes)
  return frame
}

export function decodeFrame(bytes: Uint8Array): Frame {
  if (bytes.length < headerBytes) throw new Error('A frame is shorter than its header.')
  const header = new DataView(bytes.buffer, bytes.byteOffset, headerBytes)
  return {
    type: frameTypes[header.getUint8(0)],
    channel: header.getUint32(1),
    payload: bytes.subarray(headerBytes),
  }
}

/** A payload holds what JSON can, and also `Uint8Array` and `undefined`. */
export function pack(value: unknown): Uint8Array {
  return encode((encoder) => writeAny(encoder, value as never))
}

/** False for what would overflow a stack on the way, and for an object that only poses as bytes. */
export function isPackable(value: unknown, depthLeft = 64): boolean {
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return true
  if (depthLeft === 0 || value instanceof Uint8Array) return false
  return Object.values(value).every((inner) => isPackable(inner, depthLeft - 1))
}

export function unpack(payload: Uint8Array): unknown {
  return readAny(createDecoder(payload))
}
