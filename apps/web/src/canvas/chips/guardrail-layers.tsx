import type { CanvasNode } from '@wireroom/graph'
import { Check, Minus } from 'lucide-react'
import { useRunnerOnline } from '../../live/hooks.ts'
import styles from './chip.module.css'

/** An agent's own file tools do not pass through Wireroom, so a guarded file has several lines of defence. */
export function GuardrailLayers({ agent }: { agent: CanvasNode<'agent'> }) {
  const watched = useRunnerOnline() === true
  const hooked = agent.config.provider !== 'custom' && agent.config.provider !== 'external'
  const layers = [
    { name: 'Wireroom tools', on: true, says: 'refuse every change' },
    {
      name: 'Pre-edit hook',
      on: hooked,
      says: hooked
        ? "denies the agent's own edit tools"
        : `does not exist for ${agent.config.provider} agents`,
    },
    {
      name: 'Watcher',
      on: watched,
      says: watched ? 'reports other changes, with Restore' : 'waits for the runner',
    },
  ]
  return (
    <ul aria-label="Layers" className={styles.layers}>
      {layers.map(({ name, on, says }) => (
        <li key={name} data-on={on}>
          {on ? <Check size={13} aria-label="In force" /> : <Minus size={13} aria-label="Not in force" />}
          <span>
            <strong>{name}</strong> {says}
          </span>
        </li>
      ))}
    </ul>
  )
}
