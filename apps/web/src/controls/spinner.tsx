import { LoaderCircle } from 'lucide-react'
import styles from './feedback.module.css'

export function Spinner({ size = 14 }: { size?: number }) {
  return <LoaderCircle size={size} className={styles.spinner} />
}
