import { limits } from '@wireroom/graph'

export const fileNameOf = (path: string) => path.slice(path.lastIndexOf('/') + 1)

/** With its closing slash, and empty at the top of the project. */
export const folderOf = (path: string) => path.slice(0, path.lastIndexOf('/') + 1)

export const labelFor = (path: string) => fileNameOf(path).slice(0, limits.label)
