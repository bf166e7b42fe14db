// Two `wireroom sync` servers on real PostgreSQL and Redis.
import { once } from 'node:events'
import { type AddressInfo, connect, createServer } from 'node:net'
import { pipeline } from 'node:stream'
import { postgresPrograms, redisPrograms, startPostgres, startRedis } from './database-servers.ts'
import { startSync } from './hosted.ts'

/** For `needs`. */
export const clusterPrograms = [...postgresPrograms, ...redisPrograms]

/** Both servers have the same Workspace and owner. */
export async function startCluster() {
  const [postgres, redis] = await Promise.all([startPostgres(), startRedis()])
  const env = { WIREROOM_DATABASE: postgres.url, WIREROOM_REDIS: redis.url }
  const servers = await Promise.all([startSync([], env), startSync([], env)])
  async function dispose(): Promise<void> {
    await Promise.all(servers.map((server) => server.dispose()))
    await Promise.all([postgres.dispose(), redis.dispose()])
  }
  return { postgres, redis, servers, dispose }
}

/** A load balancer that gives each connection to the first server, or to the second if that refuses it. */
export async function startBalancer(
  first: { url: string },
  second: { url: string },
): Promise<{ url: string; close(): void }> {
  const dial = async ({ url }: { url: string }) => {
    const socket = connect(Number(new URL(url).port), '127.0.0.1')
    await once(socket, 'connect')
    return socket
  }
  const balancer = createServer((client) => {
    client.on('error', () => client.destroy())
    dial(first)
      .catch(() => dial(second))
      .then((server) => pipeline(client, server, client, () => server.destroy()))
      .catch(() => client.destroy())
  })
  await once(balancer.listen(0, '127.0.0.1').unref(), 'listening')
  return {
    url: `http://127.0.0.1:${(balancer.address() as AddressInfo).port}`,
    close: () => balancer.close(),
  }
}
