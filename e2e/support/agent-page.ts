// Journeys with the real agent CLIs: import `test` from here, and take `rig` for the scripted model.
import { type AgentRig, startWithAgents } from './agent-rig.ts'
import { test as base } from './page.ts'

export const test = base.extend<{ rig: AgentRig }>({
  rig: async ({ start }, use) => {
    const rig = await startWithAgents(start)
    await use(rig)
    await rig.dispose()
  },
  wireroom: ({ rig }, use) => use(rig.wireroom),
})
