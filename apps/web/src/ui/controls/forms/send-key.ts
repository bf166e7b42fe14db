import type { KeyboardEvent } from 'react'

/** In a text area Enter starts a new line, so it takes Ctrl or Cmd to send. */
export const isSendKey = ({ key, ctrlKey, metaKey }: KeyboardEvent): boolean =>
  key === 'Enter' && (ctrlKey || metaKey)
