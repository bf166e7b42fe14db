import { limits } from '@wireroom/graph'
import type { ReactNode } from 'react'
import { type RolePreset, rolePresets } from '../../data/templates/roles.ts'
import { Button, Field, TextArea } from '../../ui/controls/index.ts'
import styles from './agent.module.css'

interface RoleFieldProps {
  value: string
  onChange(role: string): void
  onBlur?(): void
  onPreset(role: string, preset: RolePreset): void
}

export function RoleField({ value, onChange, onBlur, onPreset }: RoleFieldProps): ReactNode {
  return (
    <Field label="Role">
      <TextArea
        rows={4}
        value={value}
        maxLength={limits.message}
        placeholder="What this agent is for. Write your own, or start from a preset."
        onChange={({ target }) => onChange(target.value)}
        onBlur={onBlur}
      />
      <div className={styles.presets}>
        {Object.entries(rolePresets).map(([preset, role]) => (
          <Button
            key={preset}
            size="sm"
            aria-pressed={role === value}
            onClick={() => onPreset(role, preset as RolePreset)}
          >
            {preset}
          </Button>
        ))}
      </div>
    </Field>
  )
}
