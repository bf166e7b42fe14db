// What the adapters share when they make a confined CLI's home.
import { isInside } from '@wireroom/node/paths'
import { realPathOf } from '../../platform/system/sources.ts'
import type { Footprint } from '../sandbox/sandbox.ts'
import type { Cloud } from './clouds.ts'

export function withClouds(footprint: Footprint, clouds: (Cloud | false)[]): Footprint {
  const used = [footprint, ...clouds.filter((cloud) => cloud !== false)]
  return {
    ...footprint,
    read: used.flatMap(({ read = [] }) => read),
    variables: used.flatMap(({ variables = [] }) => variables),
    endpoints: [...new Set(used.flatMap(({ endpoints = [] }) => endpoints))],
  }
}

/** Of the entries for folders, that of the innermost one that holds this folder. */
export function nearest<T>(byFolder: Record<string, T>, folder: string): T | undefined {
  const holding = Object.keys(byFolder).filter(
    (each) => isInside(folder, each) || isInside(folder, realPathOf(each)),
  )
  const [innermost] = holding.sort((a, b) => b.length - a.length)
  return innermost === undefined ? undefined : byFolder[innermost]
}

/** The agent reports its conversation's id. With part of one, it could have another conversation brought to it. */
export const isUuid = (id: string): boolean => /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/.test(id)
