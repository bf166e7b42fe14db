import type { Drivers } from '../../core/drivers/driver.ts'
import type { Gate } from '../../core/gate/gate.ts'
import type { Workspace } from '../../core/workspace/workspace.ts'
import { serveContinuing } from './continuing.ts'
import { Courier } from './courier.ts'
import { serveHolds } from './holds.ts'
import { Messages } from './messages.ts'
import { addQuestionTool } from './questions.ts'
import { servePeople } from './serve.ts'
import { addMessageTools } from './tools.ts'

export function serveMessages(workspace: Workspace, gate: Gate, drivers: Drivers): Messages {
  const messages = new Messages(workspace)
  const courier = new Courier(workspace, messages, drivers)
  serveHolds(workspace, messages)
  servePeople(workspace, messages, courier, drivers)
  serveContinuing(workspace, messages, drivers)
  addMessageTools(workspace, gate, messages, courier, drivers)
  addQuestionTool(workspace, gate, messages)
  return messages
}
