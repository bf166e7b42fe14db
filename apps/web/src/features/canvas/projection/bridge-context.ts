import { createContext } from 'react'
import type { Bridge } from './bridge.ts'

/** For the commands in a card's menu. Undefined until the editor has started. */
export const BridgeContext = createContext<Bridge | undefined>(undefined)
