import { randomBytes } from 'node:crypto'
import { type Refusal, refuse } from '@wireroom/rules'
import { Redis } from 'ioredis'
import { createDecoder, readAny } from 'lib0/decoding'
import { encode, writeAny, writeUint8Array } from 'lib0/encoding'
import { causeOf, log } from '../logging/log.ts'
import type { Bus } from './bus.ts'
import { Subscribers } from './subscribers.ts'

/** How much may wait for a Redis that has stopped reading. */
const backlogBytes = 32 * 1024 * 1024
const senderBytes = 8

/**
 * One connection both publishes and subscribes, which RESP3 (Redis 6) allows, so the two keep their order.
 * `cluster` sets this cluster's channels apart from those of others on the same Redis.
 */
export async function openRedisBus(url: string, cluster: string): Promise<Bus | Refusal> {
  const prefix = `wireroom:1:${cluster}:`
  const sender = randomBytes(senderBytes)
  const redis = new Redis(url, {
    lazyConnect: true,
    // A keystroke that arrived late, or twice, would be worse than one that is lost.
    enableOfflineQueue: false,
    autoResendUnfulfilledCommands: false,
    // It would miss the topics that were joined or left while Redis was away.
    autoResubscribe: false,
    socketTimeout: 10_000,
    retryStrategy: (attempt) => Math.min(attempt * 100, 1000),
  })
  const subscribers = new Subscribers((name, isWanted) => {
    if (redis.status !== 'ready') return
    redis[isWanted ? 'subscribe' : 'unsubscribe'](prefix + name).catch(complain)
  })

  let trouble: string | undefined
  function complain(error: unknown): void {
    if (trouble !== causeOf(error)) log.warn({ cause: causeOf(error) }, 'Redis is out of reach')
    trouble = causeOf(error)
  }

  redis.on('error', complain)
  redis.on('ready', () => {
    trouble = undefined
    for (const name of subscribers.names) redis.subscribe(prefix + name).catch(complain)
  })
  redis.on('messageBuffer', (channel, payload) => {
    if (sender.equals(payload.subarray(0, senderBytes))) return
    subscribers.deliver(channel.toString().slice(prefix.length), decode(payload.subarray(senderBytes)))
  })

  try {
    await redis.connect()
    // A Redis that is too old, or a user who may not use channels, is better found now than by a silence.
    await redis.subscribe(prefix)
    await redis.publish(prefix, sender)
  } catch (error) {
    redis.disconnect()
    return refuse('unavailable', `Redis cannot be used (${trouble ?? causeOf(error)}), so check --redis.`)
  }

  return {
    publish({ name }, message) {
      if (redis.status !== 'ready' || redis.stream.writableLength > backlogBytes) return false
      const payload = encode((encoder) => {
        writeUint8Array(encoder, sender)
        writeAny(encoder, message as never)
      })
      redis.publish(prefix + name, Buffer.from(payload.buffer)).catch(complain)
      return true
    },
    subscribe: (topic, listener, signal) => subscribers.add(topic, listener, signal),
    close: () => redis.disconnect(),
  }
}

/** Undefined for garbage, which then fits no topic. */
export function decode(payload: Uint8Array): unknown {
  try {
    // Copied, or a few bytes that are kept would keep the socket's whole buffer.
    return readAny(createDecoder(new Uint8Array(payload)))
  } catch {
    return undefined
  }
}
