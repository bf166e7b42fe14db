import { WebStandardStreamableHTTPServerTransport as Transport } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js'
import type { RequestId } from '@modelcontextprotocol/sdk/types.js'

/** The SDK's private records of open requests. The test beside this file fails if a release changes them. */
interface Records {
  _requestToStreamMapping: Map<RequestId, string>
  _streamMapping: Map<string, { resolveJson?(response: Response): void }>
}

/**
 * Answers each request with plain JSON. In that mode the SDK keeps every request and its answer until the session
 * ends, which for an agent's session is never.
 */
export class JsonTransport extends Transport {
  constructor(options: ConstructorParameters<typeof Transport>[0]) {
    super({ ...options, enableJsonResponse: true })
  }

  override async send(...sent: Parameters<Transport['send']>): Promise<void> {
    try {
      await super.send(...sent)
    } finally {
      this.#release()
    }
  }

  /** For a request that was cancelled, and so is never answered. */
  abandon(request: RequestId): void {
    this.#records._requestToStreamMapping.delete(request)
    this.#release()
  }

  get #records(): Records {
    return this as unknown as Records
  }

  #release(): void {
    const { _requestToStreamMapping: requests, _streamMapping: streams } = this.#records
    const awaited = new Set(requests.values())
    for (const [id, { resolveJson }] of streams) {
      if (!resolveJson || awaited.has(id)) continue
      // This ends the HTTP request of a cancelled call, and does nothing to one that has its answer.
      resolveJson(new Response(null, { status: 202 }))
      streams.delete(id)
    }
  }
}
