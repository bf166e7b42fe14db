import { once } from 'node:events'
import type { AddressInfo, Server } from 'node:net'
import { type Refusal, refuse } from '@wireroom/rules'

interface Place {
  host: string
  port: number
  orAnyPort?: boolean
}

/** Resolves to the port. A refusal names the flags that choose another place. */
export async function listen(
  http: Server,
  { host, port, orAnyPort }: Place,
  flags = { host: '--host', port: '--port' },
): Promise<number | Refusal> {
  try {
    await once(http.listen(port, host), 'listening')
    return (http.address() as AddressInfo).port
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException
    if (code === 'EADDRINUSE' && orAnyPort) return listen(http, { host, port: 0 }, flags)
    const problem =
      code === 'EADDRINUSE'
        ? `Port ${port} is in use, so stop the program that has it or choose another with ${flags.port}.`
        : code === 'EACCES'
          ? `Port ${port} needs privileges, so choose one above 1023 with ${flags.port}.`
          : `This machine cannot listen on ${host} (${code}), so choose another address with ${flags.host}.`
    return refuse('unavailable', problem)
  }
}
