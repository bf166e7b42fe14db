import { Check } from 'lucide-react'
import { Checkbox as RadixCheckbox, Switch as RadixSwitch } from 'radix-ui'
import { type ReactNode, useId } from 'react'
import styles from './form.module.css'

export interface ToggleProps {
  label: ReactNode
  hint?: ReactNode
  checked: boolean
  disabled?: boolean
  onChange(checked: boolean): void
}

/** A setting that takes effect at once: its label on the left, the switch on the right. */
export function Switch({ label, hint, onChange, ...props }: ToggleProps): ReactNode {
  const id = useId()
  return (
    <div className={styles.toggle}>
      <Caption id={id} label={label} hint={hint} />
      <RadixSwitch.Root id={id} {...props} onCheckedChange={onChange} className={styles.switch}>
        <RadixSwitch.Thumb className={styles.thumb} />
      </RadixSwitch.Root>
    </div>
  )
}

export function Checkbox({ label, hint, onChange, ...props }: ToggleProps): ReactNode {
  const id = useId()
  return (
    <div className={styles.toggle}>
      <RadixCheckbox.Root
        id={id}
        {...props}
        onCheckedChange={(checked) => onChange(checked === true)}
        className={styles.checkbox}
      >
        <RadixCheckbox.Indicator asChild>
          <Check size={12} />
        </RadixCheckbox.Indicator>
      </RadixCheckbox.Root>
      <Caption id={id} label={label} hint={hint} />
    </div>
  )
}

function Caption({ id, label, hint }: { id: string; label: ReactNode; hint: ReactNode }): ReactNode {
  return (
    <div className={styles.caption}>
      <label htmlFor={id}>{label}</label>
      {hint && <p className={styles.hint}>{hint}</p>}
    </div>
  )
}
