// What containers print, read at a bounded rate and kept to a bounded size.
import { StringDecoder } from 'node:string_decoder'
import { setTimeout as sleep } from 'node:timers/promises'
import { stripVTControlCharacters } from 'node:util'
import type { Printed } from '@wireroom/protocol'

const headerBytes = 8
const bytesPerMs = 2000

/**
 * A stream's text. Unless the container has a terminal, it comes in frames: eight bytes that end with a length,
 * then that much output. dockerode's own reader recurses for each frame and never pauses, so a flood breaks it.
 */
export async function* textOf(stream: AsyncIterable<Buffer>, framed: boolean): AsyncGenerator<string> {
  const decoder = new StringDecoder()
  let header = Buffer.alloc(0)
  let owed = framed ? 0 : Infinity
  for await (const chunk of stream) {
    const bytes = Buffer.concat([header, chunk])
    let [at, filled] = [0, 0]
    while (at < bytes.length) {
      if (owed === 0) {
        if (bytes.length - at < headerBytes) break
        owed = bytes.readUInt32BE(at + 4)
        at += headerBytes
      }
      const taken = Math.min(owed, bytes.length - at)
      bytes.copyWithin(filled, at, at + taken)
      filled += taken
      at += taken
      owed -= taken
    }
    header = bytes.subarray(at)
    yield decoder.write(bytes.subarray(0, filled))
    if (chunk.length >= bytesPerMs) await sleep(chunk.length / bytesPerMs)
  }
}

export const charactersKept = 200_000

/** The end of a text that may never stop growing. */
export class Tail {
  #text = ''
  #length = 0

  constructor(private readonly onChange?: () => void) {}

  /** Of all that was added. */
  get length(): number {
    return this.#length
  }

  readonly add = (text: string): void => {
    this.#text += text
    this.#length += text.length
    if (this.#text.length > 2 * charactersKept) this.#text = this.#text.slice(-charactersKept)
    this.onChange?.()
  }

  printed(characters = charactersKept): Printed {
    const output = stripVTControlCharacters(this.#text.slice(-characters))
    return { output, ...(this.#length > characters && { limited: true }) }
  }
}
