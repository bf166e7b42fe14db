import { clip } from '@wireroom/rules'
import type { Target, Use } from '../../core/gate/targets.ts'
import type { Shell } from './shell.ts'
import { looksReady } from './turns.ts'

/**
 * An approval holds for one folder, and for the program that would get the keys. Someone else's program is no target,
 * so a person can look around in the Terminal before they answer.
 */
export function targetIn(shell: Shell, { asker, operation }: Use): Target {
  const { job, folder } = shell
  const isOwn = job?.by?.id === asker
  const isReached =
    operation === 'terminal_interrupt'
      ? job?.by?.type !== 'person'
      : isOwn && (operation === 'terminal_input' || looksReady(shell))
  const program = isReached ? job?.command : undefined
  const name = [program && JSON.stringify(clip(program, 80)), folder && `in ${folder}`]
    .filter(Boolean)
    .join(' ')
  return { name, key: program ?? '' }
}
