import type { ReactNode } from 'react'
import { Field, Input } from '../../ui/controls/index.ts'

interface CommandFieldProps {
  value: string
  /** Those that were set through the API, and follow the command. */
  args?: string[]
  onChange(command: string): void
  onBlur?(): void
}

export function CommandField({ value, args = [], onChange, onBlur }: CommandFieldProps): ReactNode {
  const followed = args.length > 0 ? `Its arguments: ${JSON.stringify(args)}. ` : ''
  return (
    <Field label="Command" hint={`${followed}It finds Wireroom in WIREROOM_MCP_URL and WIREROOM_MCP_TOKEN.`}>
      <Input
        mono
        required
        value={value}
        placeholder="node my-agent.js"
        onChange={({ target }) => onChange(target.value)}
        onBlur={onBlur}
      />
    </Field>
  )
}
