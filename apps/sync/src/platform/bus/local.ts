import type { Bus } from './bus.ts'
import { Subscribers } from './subscribers.ts'

/** Joins the servers of one process that are given the same `hub`. By default a server is alone on its own. */
export function openLocalBus(hub = new Set<Subscribers>()): Bus {
  const own = new Subscribers()
  hub.add(own)
  return {
    publish({ name }, message) {
      if (!hub.has(own)) return false
      for (const other of hub) if (other !== own) queueMicrotask(() => other.deliver(name, message))
      return true
    },
    subscribe: (topic, listener, signal) => own.add(topic, listener, signal),
    close: () => void hub.delete(own),
  }
}
