import type { NetworkState } from '@wireroom/protocol'
import type { ReactNode } from 'react'
import { CopyButton } from '../../ui/controls/index.ts'
import styles from './members.module.css'

/** What a guest compares with their browser's, to know that nobody is in between. */
export function Fingerprint({ fingerprint, selfSigned }: NetworkState): ReactNode {
  if (!fingerprint) return null
  return (
    <figure className={styles.fingerprint}>
      <figcaption>Certificate fingerprint (SHA-256)</figcaption>
      <div className={styles.link}>
        <code>{fingerprint}</code>
        <CopyButton text={fingerprint} />
      </div>
      {selfSigned && (
        <p>
          Send it with the link. Their browser will warn of the certificate: they go on only if it has this
          fingerprint.
        </p>
      )}
    </figure>
  )
}
