// A sandbox's name server, for programs that ignore proxies. It looks nothing up. It gives each name a loopback
// address of its own, so that a connection to that address says which name was meant.
const mostNames = 2 ** 16
const headerBytes = 12
const typeA = 1

export const nameServer = '127.0.0.53'

export class Names {
  readonly #addresses = new Map<string, string>()
  readonly #names = new Map<string, string>()

  addressOf(name: string): string | undefined {
    const count = this.#addresses.size
    if (!this.#addresses.has(name) && count < mostNames) {
      const address = `127.64.${count >> 8}.${count & 0xff}`
      this.#addresses.set(name, address)
      this.#names.set(address, name)
    }
    return this.#addresses.get(name)
  }

  nameAt(address: string): string | undefined {
    return this.#names.get(address)
  }

  /** The reply to a query, as in RFC 1035. Only a question for an IPv4 address has an answer. */
  answer(query: Buffer): Buffer | undefined {
    const labels: string[] = []
    let at = headerBytes
    for (let length = query[at]; length; length = query[at]) {
      labels.push(query.toString('latin1', at + 1, at + 1 + length))
      at += length + 1
    }
    const end = at + 5
    if (end > query.length) return undefined
    const name = labels.join('.').toLowerCase()
    const address = query.readUInt16BE(at + 1) === typeA && /^[\w.-]+$/.test(name) && this.addressOf(name)

    // A reply with recursion available, the one question, and an answer that points back at it and lasts a minute.
    const header = [0x81, 0x80, 0, 1, 0, address ? 1 : 0, 0, 0, 0, 0]
    const record = address
      ? [0xc0, headerBytes, 0, typeA, 0, 1, 0, 0, 0, 60, 0, 4, ...address.split('.').map(Number)]
      : []
    return Buffer.concat([
      query.subarray(0, 2),
      Buffer.from(header),
      query.subarray(headerBytes, end),
      Buffer.from(record),
    ])
  }
}
