import { equalityDeep } from 'lib0/function'
import { useRef, useSyncExternalStore } from 'react'
import type { Cell } from './cell.ts'

export type Source<T> = Pick<Cell<T>, 'get' | 'subscribe'>

export function useCell<T>({ subscribe, get }: Source<T>): T {
  return useSyncExternalStore(subscribe, get, get)
}

/** Renders again only when the selected part differs, compared deeply. */
export function useSelection<T, Part>(source: Source<T>, select: (value: T) => Part): Part {
  const last = useRef<{ value: T; select: unknown; part: Part }>(undefined)
  const read = () => {
    const value = source.get()
    const before = last.current
    if (before && before.value === value && before.select === select) return before.part
    const fresh = select(value)
    const part = before && equalityDeep(before.part, fresh) ? before.part : fresh
    last.current = { value, select, part }
    return part
  }
  return useSyncExternalStore(source.subscribe, read, read)
}
