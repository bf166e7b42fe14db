import type { Gate } from '../gate/gate.ts'
import type { Agents } from '../kinds/agent/agents.ts'
import type { Workspace } from '../workspace/workspace.ts'
import { serveContinuing } from './continuing.ts'
import { Courier } from './courier.ts'
import { serveHolds } from './holds.ts'
import { Messages } from './messages.ts'
import { addQuestionTool } from './questions.ts'
import { servePeople } from './serve.ts'
import { addMessageTools } from './tools.ts'

export function serveMessages(workspace: Workspace, gate: Gate, agents: Agents): Messages {
  const messages = new Messages(workspace)
  const courier = new Courier(workspace, messages, agents)
  serveHolds(workspace, messages)
  servePeople(workspace, messages, courier, agents)
  serveContinuing(workspace, messages, agents)
  addMessageTools(workspace, gate, messages, courier, agents)
  addQuestionTool(workspace, gate, messages)
  return messages
}
