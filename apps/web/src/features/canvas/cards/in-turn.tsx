import { type ReactNode, useEffect, useState } from 'react'
import { inMotion, inTurn } from '../../../ui/state/motion.ts'

interface InTurnProps {
  /** It is drawn at once, because the person is waiting to type in it. */
  urgent?: boolean
  meanwhile: ReactNode
  children: ReactNode
}

/** What appears during a pan or a zoom waits for its turn to be drawn. */
export function InTurn({ urgent, meanwhile, children }: InTurnProps): ReactNode {
  const [due, setDue] = useState(() => !inMotion.get())
  useEffect(() => inTurn(() => setDue(true)), [])
  if (urgent && !due) setDue(true)
  return due ? children : meanwhile
}
