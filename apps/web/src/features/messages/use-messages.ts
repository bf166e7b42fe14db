import { type Message, watchMessages } from '@wireroom/protocol'
import type { Refusal } from '@wireroom/rules'
import { useState } from 'react'
import { useStream } from '../../data/workspace/hooks.ts'

export interface MessageFilter {
  agent?: string
  thread?: string
}

const pageSize = 50
const mostShown = 1000

interface PagedMessages {
  messages: Message[] | undefined
  down: Refusal | undefined
  showOlder: (() => void) | undefined
}

/** The latest messages that fit the filter, oldest first, kept current. */
export function useMessages(filter: MessageFilter): PagedMessages {
  const [limit, setLimit] = useState(pageSize)
  const [shown, setShown] = useState<{ messages: Message[]; hasOlder: boolean }>()

  const down = useStream(watchMessages, { ...filter, limit }, ({ messages, next }, first) => {
    if (first) return setShown({ messages, hasOlder: next !== undefined })
    setShown((before) => {
      // A change to a message above the first one shown would leave a gap.
      const floor = before?.hasOlder ? (before.messages[0]?.sequence ?? 0) : 0
      const latest = new Map([...(before?.messages ?? []), ...messages].map((each) => [each.id, each]))
      const all = [...latest.values()]
        .filter(({ sequence }) => sequence >= floor)
        .sort((a, b) => a.sequence - b.sequence)
      return { messages: all.slice(-limit), hasOlder: before?.hasOlder || all.length > limit }
    })
  })

  const canShowOlder = shown?.hasOlder && limit < mostShown
  const showOlder = canShowOlder ? () => setLimit(Math.min(limit * 2, mostShown)) : undefined
  return { messages: shown?.messages, down, showOlder }
}
