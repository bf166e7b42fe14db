import { type Refusal, refuse } from '@wireroom/rules'
import { causeOf } from '../../platform/logging/log.ts'
import { instant } from '../../platform/store/database.ts'
import type { Services } from '../handling/services.ts'

const trialMs = 1000

/** Answers with why the server cannot save. It tries a write, at most once a second, since anyone may ask. */
export function watchHealth(services: Services): () => Promise<Refusal | undefined> {
  let trial: Promise<unknown> | undefined
  let triedAt = -Infinity
  const tryWriting = () => services.database.sql`
    insert into facts (name, value) values ('healthy_at', ${instant()})
    on conflict (name) do update set value = excluded.value`

  return async () => {
    if (performance.now() - triedAt > trialMs) {
      triedAt = performance.now()
      trial = tryWriting().then(
        () => undefined,
        (error) => error,
      )
    }
    const fault = services.rooms.saveFault ?? (await trial)
    return fault
      ? refuse('unavailable', `The server cannot save (${causeOf(fault)}), so check its disk.`)
      : undefined
  }
}
