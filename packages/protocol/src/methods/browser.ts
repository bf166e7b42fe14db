import { limits, plainText } from '@wireroom/graph'
import { z } from 'zod'
import { method } from '../wire/method.ts'
import { onNode } from './canvas.ts'

/** The same for every viewer and agent, whatever the size of the card. */
export const pageSize = { width: 1280, height: 720 } as const

export interface Place {
  url: string
  title: string
}

export type PageState =
  /** Chromium is missing, or does not start. */
  | { state: 'failed'; problem: string }
  | { state: 'closed'; problem?: string }
  | { state: 'starting' }
  /** `problem` is why the address did not load. */
  | ({ state: 'open'; loading: boolean; hasBack: boolean; hasForward: boolean; problem?: string } & Place)

export interface ConsoleEntry {
  order: number
  /** Such as `log`, `warning` or `error`. */
  level: string
  text: string
}

/** In the page's own pixels. */
const point = { x: z.number(), y: z.number() }

const pageInput = z.discriminatedUnion('type', [
  z.object({ type: z.literal('move'), ...point }),
  z.object({
    type: z.enum(['down', 'up']),
    ...point,
    button: z.enum(['left', 'right']),
    clickCount: z.int().min(1).max(3),
  }),
  z.object({ type: z.literal('wheel'), ...point, deltaX: z.number(), deltaY: z.number() }),
  z.object({ type: z.literal('key'), key: z.string().max(64) }),
  z.object({ type: z.literal('text'), text: z.string().max(limits.message) }),
])
export type PageInput = z.infer<typeof pageInput>
export const inputsPerCall = 100

export const watchPage = method('browser.watch', 'viewer', onNode).streams<PageState>()

/** The page's latest picture, as a JPEG. */
export const watchPicture = method('browser.picture', 'viewer', onNode).streams<{
  picture?: Uint8Array | null
}>()

export const watchConsole = method('browser.follow', 'viewer', onNode).streams<{
  entries?: ConsoleEntry[] | null
}>()

/** Answers once the page has taken them all. */
export const drivePage = method(
  'browser.drive',
  'editor',
  onNode.extend({ inputs: z.array(pageInput).max(inputsPerCall) }),
).returns()

export const browserNavigate = method(
  'browser.navigate',
  'editor',
  onNode.extend({
    url: plainText(8192).optional().describe('An http or https address'),
    go: z.enum(['back', 'forward', 'reload']).optional().describe('In place of `url`'),
  }),
).returns<Place & { status?: number }>()
