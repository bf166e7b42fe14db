import type { NodeId } from '@wireroom/graph'
import { Cell } from '../../ui/state/cell.ts'

/** The agent whose changes this person has open. */
export const reviewedAgent = new Cell<NodeId | undefined>(undefined)
