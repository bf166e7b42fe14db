import { type CanvasNode, limits } from '@wireroom/graph'
import { browserNavigate, pageSize } from '@wireroom/protocol'
import { clip, isRefusal, refuse } from '@wireroom/rules'
import type { Page } from 'playwright-core'
import { z } from 'zod'
import type { Doing, Operations } from '../operations.ts'
import { parseAddress } from './addresses.ts'
import { press } from './input.ts'
import type { SharedPage } from './shared-page.ts'
import { travel } from './travel.ts'

const longestResult = 500_000
const target = z
  .string()
  .min(1)
  .max(2000)
  .describe('A ref from browser_read such as e12, a CSS selector, or text=Save')

const locate = (page: Page, target: string) =>
  page.locator(/^(f\d+)?e\d+$/.test(target) ? `aria-ref=${target}` : target)
const cut = (text: string) => ({
  text: text.slice(0, longestResult),
  ...(text.length > longestResult && { limited: true }),
})

export function addBrowserOperations(
  operations: Operations<'browser'>,
  pageOf: (node: CanvasNode<'browser'>) => SharedPage,
): void {
  /** Starting Chromium takes a while, so an agent's access is checked again after it. */
  const recheck = ({ call }: Doing) => call?.recheck()

  /** An operation's `run`, from its work on the page. The result also says where the page then is. */
  function onPage<Args, Result>(work: (page: Page, args: Args, signal: AbortSignal) => Promise<Result>) {
    return async (node: CanvasNode<'browser'>, args: Args, doing: Doing) => {
      const shared = pageOf(node)
      const outcome = await shared.use(
        async ({ page }) => (await recheck(doing)) ?? work(page, args, doing.signal),
      )
      return isRefusal(outcome) ? outcome : { ...(await shared.place()), ...outcome }
    }
  }

  operations.forAll(browserNavigate, {
    description: 'Open an address, or go back, go forward or reload.',
    did: ({ url, go }) => (url ? `opened ${clip(url, 200)}` : go === 'reload' ? 'reloaded' : `went ${go}`),
    async run(node, { url, go }, doing) {
      if ((url === undefined) === (go === undefined)) return refuse('invalid', 'Give either `url` or `go`.')
      const to = go ?? parseAddress(url ?? '')
      if (isRefusal(to)) return to
      const shared = pageOf(node)
      const response = await shared.use(async ({ page }) => (await recheck(doing)) ?? travel(page, to), {
        leave: !go,
      })
      return isRefusal(response) ? response : { ...(await shared.place()), status: response?.status() }
    },
  })

  operations.forAgents('browser_read', z.object({ format: z.enum(['outline', 'text']).default('outline') }), {
    description: 'Read the page: as an outline with a ref for each element, or as plain text.',
    did: () => 'read the page',
    run: onPage(async (page, { format }) =>
      cut(await (format === 'text' ? page.innerText('body') : page.ariaSnapshot({ mode: 'ai' }))),
    ),
  })

  operations.forAgents('browser_screenshot', z.object({}), {
    description: `Take a picture of what the page shows, ${pageSize.width} by ${pageSize.height} pixels.`,
    did: () => 'took a screenshot',
    run: onPage(async (page) => ({
      image: {
        mimeType: 'image/png',
        data: (await page.screenshot({ caret: 'initial' })).toString('base64'),
      },
    })),
  })

  const after = z.int().default(-1).describe('Only entries with a higher `order`')
  operations.forAgents('browser_console', z.object({ after }), {
    description: "Give the page's latest console messages, errors and failed requests.",
    did: () => 'read the console',
    run: async (node, { after }) => ({
      entries: pageOf(node).console.entries.filter(({ order }) => order > after),
    }),
  })

  operations.forAgents('browser_click', z.object({ target, double: z.boolean().default(false) }), {
    description: 'Click an element, once it is visible and enabled.',
    did: ({ target }) => `clicked ${clip(target, 80)}`,
    run: onPage((page, { target, double }, signal) =>
      locate(page, target).click({ clickCount: double ? 2 : 1, signal }),
    ),
  })

  const typing = z.object({
    target,
    text: z.string().max(limits.message),
    submit: z.boolean().default(false),
  })
  operations.forAgents('browser_type', typing, {
    description: "Replace a field's text, or pick a list's option. With `submit`, then press Enter.",
    unlogged: ['text'],
    did: ({ target }) => `typed into ${clip(target, 80)}`,
    run: onPage(async (page, { target, text, submit }, signal) => {
      const field = locate(page, target)
      if (await field.evaluate(({ tagName }) => tagName === 'SELECT'))
        await field.selectOption(text, { signal })
      else await field.fill(text, { signal })
      if (submit) await field.press('Enter', { signal })
    }),
  })

  operations.forAgents('browser_press', z.object({ key: z.string().min(1).max(64) }), {
    description: 'Press a key or a chord, such as Enter, PageDown or Control+a.',
    did: ({ key }) => `pressed ${key}`,
    run: onPage((page, { key }) => press(page, key)),
  })

  operations.forAgents('browser_evaluate', z.object({ script: z.string().min(1).max(limits.message) }), {
    description: 'Run JavaScript in the page, and give the value of its last expression, awaited, as JSON.',
    did: ({ script }) => `ran the script ${clip(script, 80)}`,
    run: onPage(async (page, { script }) => {
      const json = JSON.stringify(await page.evaluate(script)) ?? 'null'
      if (json.length <= longestResult) return { value: JSON.parse(json) }
      return refuse('too_large', 'The script ran, but its value is too long. Ask for a part of it.')
    }),
  })
}
