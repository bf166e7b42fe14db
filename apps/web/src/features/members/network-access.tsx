import type { NetworkState } from '@wireroom/protocol'
import type { ReactNode } from 'react'
import type { Resource } from '../../data/api/use-resource.ts'
import { Field, Select } from '../../ui/controls/index.ts'
import styles from './members.module.css'

const closed = 'closed'

/** Lets an owner open a server that runs on their own machine to the network that it is on. */
export function NetworkAccess({ network }: { network: Resource<NetworkState> }): ReactNode {
  if (!network.value?.canShare) return null
  const { shared, addresses, fingerprint } = network.value
  const options = [
    { value: closed, label: 'This machine only' },
    ...[...new Set(shared ? [shared, ...addresses] : addresses)].map((address) => ({
      value: address,
      label: `The network, at ${address}`,
    })),
  ]
  const whileOpen = fingerprint
    ? 'Open, and encrypted, until Wireroom stops.'
    : 'Open until Wireroom stops. It is not encrypted, so use it only on a network that you trust.'
  const hint = shared
    ? whileOpen
    : 'A link works on another machine once you choose a network. Agents and terminals keep running.'
  return (
    <div className={styles.network}>
      <Field label="Reachable from" hint={hint} error={network.refusal?.message}>
        <Select
          value={shared ?? closed}
          options={options}
          onChange={(choice) => network.change('PUT', '', { address: choice === closed ? null : choice })}
        />
      </Field>
    </div>
  )
}
