// Views whose code loads apart from the page's. `React.lazy` alone never asks again for code that failed to load.
import { type ComponentType, lazy, type ReactNode, useState } from 'react'
import { Cell } from '../state/cell.ts'

export interface LazyView<Props> {
  (props: Props): ReactNode
  /** Once this has resolved, the view is drawn with no wait. */
  load(): Promise<unknown>
}

/** For each view that is wanted and not loaded, how to load it. */
const missing = new Set<() => Promise<unknown>>()

/** Counts the views that have arrived, so that whatever stands in for one can try again. */
export const arrivedViews = new Cell(0)

/**
 * Like `React.lazy`, but it recovers once `loadMissingViews` gets through. A view is fetched ahead of its use,
 * so that it opens offline, unless it is `onDemand`: for large ones that can show nothing without the server.
 */
export function lazyView<Props extends object>(
  importView: () => Promise<{ default: ComponentType<Props> }>,
  { onDemand = false } = {},
): LazyView<Props> {
  let current: ComponentType<Props> = lazy(load)
  if (!onDemand) missing.add(load)

  async function load(): Promise<{ default: ComponentType<Props> }> {
    missing.add(load)
    current = (await importView()).default
    missing.delete(load)
    arrivedViews.set(arrivedViews.get() + 1)
    return { default: current }
  }

  function View(props: Props): ReactNode {
    // Another type of component in its place would lose the state of one that is already shown.
    const [Shown] = useState(() => current)
    return <Shown {...props} />
  }
  return Object.assign(View, { load })
}

let loading: Promise<boolean> | undefined

/** Loads one view at a time, to stay out of the way of what the person does. False if any could not be loaded. */
export function loadMissingViews(): Promise<boolean> {
  loading ??= loadEach().finally(() => {
    loading = undefined
  })
  return loading
}

async function loadEach(): Promise<boolean> {
  for (const load of missing) await load().catch(() => {})
  return missing.size === 0
}
