import { type ReactNode, useEffect, useState } from 'react'
import { inMotion, inTurn } from '../../state/motion.ts'

/** What appears during a pan or a zoom waits for its turn to be drawn. */
export function InTurn({ meanwhile, children }: { meanwhile: ReactNode; children: ReactNode }): ReactNode {
  const [due, setDue] = useState(() => !inMotion.get())
  useEffect(() => inTurn(() => setDue(true)), [])
  return due ? children : meanwhile
}
