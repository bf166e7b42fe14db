import { Batches } from './batches/batches.ts'
import { addCanvasTools } from './batches/tools.ts'
import { interruptOnPause } from './drivers/pausing.ts'
import { forwardRequests } from './drivers/requests.ts'
import { serveProjectFiles } from './files/index.ts'
import { Gate } from './gate/gate.ts'
import { serveAgents } from './kinds/agent/index.ts'
import { serveBrowsers } from './kinds/browser/index.ts'
import { serveCode } from './kinds/code/index.ts'
import { serveDatabases } from './kinds/database/index.ts'
import { serveDocker } from './kinds/docker/index.ts'
import { serveFiles } from './kinds/file/index.ts'
import { serveGit } from './kinds/git/index.ts'
import { serveNotes } from './kinds/note/index.ts'
import { serveSpecs } from './kinds/spec/index.ts'
import { Terminals } from './kinds/terminal/terminals.ts'
import { addTerminalTools } from './kinds/terminal/tools.ts'
import { addManualTools } from './manual/tools.ts'
import type { Endpoint } from './mcp/endpoint.ts'
import { serveMcp } from './mcp/serve.ts'
import { serveMessages } from './messages/index.ts'
import { suspendOnPause } from './pause/suspend.ts'
import { serveReviews } from './review/index.ts'
import { serveSandboxes } from './sandbox/index.ts'
import { serveSchedules } from './schedules/index.ts'
import { toAgent } from './schedules/to-agent.ts'
import { toTerminal } from './schedules/to-terminal.ts'
import { SessionRecords } from './sessions/records.ts'
import { serveSessions } from './sessions/serve.ts'
import { Sessions } from './sessions/sessions.ts'
import type { Workspace } from './workspace/workspace.ts'
import { serveWorktrees } from './worktrees/index.ts'

/** Everything that the runner does, and what each part stands on. Nothing here waits, so no call sees half of it. */
export function serveFeatures(workspace: Workspace, endpoint: Endpoint, unconfined: boolean): void {
  const gate = new Gate(workspace)
  const sessionRecords = new SessionRecords(workspace.store)
  const batches = new Batches(workspace, (agent) => sessionRecords.isStopped(agent))
  const sandboxes = serveSandboxes(workspace, gate, {
    endpointPort: Number(new URL(endpoint.origin).port),
    unconfined,
  })
  const worktrees = serveWorktrees(workspace, sandboxes, batches)
  const sessions = new Sessions(workspace, sessionRecords, worktrees, sandboxes)
  serveSessions(workspace, sessions)
  addCanvasTools(workspace, gate, batches)
  addManualTools(gate)
  serveNotes(workspace, gate)
  serveDatabases(workspace, gate)
  serveGit(workspace, gate, worktrees, sandboxes)
  serveDocker(workspace, gate, worktrees)
  serveBrowsers(workspace, gate, sandboxes.networks)
  const projectFiles = serveProjectFiles(workspace, worktrees)
  serveFiles(workspace, gate, projectFiles)
  serveSpecs(workspace, gate, batches, projectFiles)
  serveCode(workspace, gate, batches, projectFiles)
  const terminals = new Terminals(workspace, sessions)
  addTerminalTools(gate, sessions, terminals)
  const agents = serveAgents(workspace, gate, sessions, endpoint)
  serveMcp(workspace, gate, endpoint, (agent) => agents.runOf(agent)?.connected())
  forwardRequests(workspace, agents)
  interruptOnPause(workspace, agents)
  suspendOnPause(workspace, sandboxes, terminals)
  const messages = serveMessages(workspace, gate, agents)
  serveReviews(workspace, worktrees, sandboxes, messages)
  const couriers = { terminal: toTerminal(terminals), agent: toAgent(workspace, messages, agents) }
  serveSchedules(workspace, couriers, gate.targets)
}
