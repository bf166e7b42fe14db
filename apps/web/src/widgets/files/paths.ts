import { limits } from '@wireroom/graph'

export const fileNameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1)

/** With its closing slash, and empty at the top of the project. */
export const folderOf = (path: string): string => path.slice(0, path.lastIndexOf('/') + 1)

export const labelFor = (path: string): string => fileNameOf(path).slice(0, limits.label)
