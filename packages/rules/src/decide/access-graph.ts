import type { Graph } from '@wireroom/graph'

/** All that a decision reads: of the Canvas itself, or of the preview of a wire. */
export type AccessGraph = Pick<
  Graph,
  'node' | 'ofKind' | 'connection' | 'reaches' | 'guardsOf' | 'creatorsOf' | 'setting' | 'machine'
>
